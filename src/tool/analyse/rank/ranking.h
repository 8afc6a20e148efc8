/* SPDX-License-Identifier: MIT */
/*
 * Gives names to call stacks, merges the stacks whose names are equal, and ranks them by a measure.
 */
#ifndef TOOL_ANALYSE_RANK_RANKING_H
#define TOOL_ANALYSE_RANK_RANKING_H

#include "tool/analyse/core/sums.h"

/* What must differ for two frames to stay apart. */
enum grain {
	BY_LINE,
	BY_SIGNATURE,
	BY_NAME,
};

/* Stacks of places, with inlined functions as frames of their own. */
struct named_stacks {
	struct stack_table *table;
	enum grain grain;
	bool keeps_startup; /* the frames outside main, or outside a thread's function */
	bool folds_library; /* a call into the C++ standard library is one frame at most */
	/*
	 * If this is set, an allocation's stack leaves out the allocator's own frames, and those of
	 * the functions that match these patterns.
	 */
	const pattern_list *allocators;
	struct call_tree tree; /* each item is an index in places */
	VECTOR(const struct place *) places;
	struct hash_map places_by_identity; /* index + 1 */
	VECTOR(uint32_t) of_stacks;	    /* by the table's stack */
	VECTOR(uint32_t) of_frames; /* by the table's frame: the item of its innermost place + 1 */
	/* by the table's frame: the enum folding of its innermost place */
	VECTOR(uint8_t) foldings;
	VECTOR(uint8_t) of_places; /* by place: whether it belongs to the allocator */
};

struct row {
	uint32_t stack; /* in the named stacks */
	uint32_t label; /* the event's or the custom heap's name, in the strings; or 0 */
	uint32_t kind;	/* in the strings, for a measure that NAMES_KINDS; otherwise 0 */
	int64_t amount, count;
	int64_t base_amount, base_count; /* in the other trace of --diff */
	double variance;		 /* of the amount, or of its change */
	bool is_idle; /* threads only idle here, so the row comes after those of locks */
};

typedef VECTOR(struct row) row_list;

struct function_total {
	const struct place *place;
	int64_t self, total, count;
};

typedef VECTOR(struct function_total) function_totals;

void named_stacks_init(struct named_stacks *named, struct stack_table *table, enum grain grain,
		       bool keeps_startup);
void named_stacks_deinit(struct named_stacks *named);
uint32_t named_stacks_add(struct named_stacks *named, uint32_t stack);

/* Like named_stacks_add, for a site's stack. It applies the member "allocators". */
uint32_t named_stacks_add_site(struct named_stacks *named, const struct site *site);

static inline const struct place *named_stacks_top(const struct named_stacks *named, uint32_t stack)
{
	return named->places.items[call_tree_item(&named->tree, stack)];
}

static inline int64_t row_change(const struct row *row)
{
	return row->amount - row->base_amount;
}

/*
 * A comparison for qsort, which puts the largest change first. It suits rows, and structs that
 * begin with a row.
 */
int compare_rows(const void *left, const void *right);

/*
 * Returns the rows, largest first. If base is not NULL, the largest change from base comes first.
 */
row_list rank_stacks(struct named_stacks *named, const struct sums *sums, const struct sums *base,
		     enum quantity measure, bool with_labels);

/* These are the two steps of rank_stacks. */
row_list list_stacks(struct named_stacks *named, const struct sums *sums, const struct sums *base,
		     enum quantity measure, bool with_labels);
void sort_rows(row_list *rows);

/*
 * Returns the functions, largest self amount first. A stack counts only once in the total of a
 * recursive function.
 */
function_totals rank_functions(const struct named_stacks *named, const row_list *rows);

#endif
