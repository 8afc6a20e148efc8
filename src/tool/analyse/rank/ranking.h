/* SPDX-License-Identifier: MIT */
/* Call stacks by their names, merged where the names are the same, and ranked by a measure. */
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
	/* If set, an allocation's stack begins outside these, and the allocator's own frames. */
	const pattern_list *allocators;
	struct call_tree tree; /* its items index places */
	VECTOR(const struct place *) places;
	struct hash_map places_by_identity; /* index + 1 */
	VECTOR(uint32_t) of_stacks;	    /* by the table's stack */
	VECTOR(uint32_t) of_frames; /* by the table's frame: the item of its innermost place + 1 */
	VECTOR(uint8_t) foldings;   /* likewise: how its innermost place folds */
	VECTOR(uint8_t) of_places;  /* whether each is the allocator's */
};

struct row {
	uint32_t stack; /* in the named stacks */
	uint32_t label; /* the event's or the custom heap's name, in the strings; or 0 */
	uint32_t kind;	/* in the strings, for a measure that NAMES_KINDS; otherwise 0 */
	int64_t amount, count;
	int64_t base_amount, base_count; /* in the trace compared with */
	double variance;		 /* of the amount, or of its change */
	bool is_idle; /* its threads only idle there, so it comes after the locks */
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

/* Likewise for a site's stack, with the allocator's frames folded into their caller if asked. */
uint32_t named_stacks_add_site(struct named_stacks *named, const struct site *site);

static inline const struct place *named_stacks_top(const struct named_stacks *named, uint32_t stack)
{
	return named->places.items[call_tree_item(&named->tree, stack)];
}

static inline int64_t row_change(const struct row *row)
{
	return row->amount - row->base_amount;
}

/* For qsort, of rows or of what begins with one: the largest change first. */
int compare_rows(const void *left, const void *right);

/* The largest first, or with a base the largest change first. The base may be NULL. */
row_list rank_stacks(struct named_stacks *named, const struct sums *sums, const struct sums *base,
		     enum quantity measure, bool with_labels);

/* These are the two steps of rank_stacks. */
row_list list_stacks(struct named_stacks *named, const struct sums *sums, const struct sums *base,
		     enum quantity measure, bool with_labels);
void sort_rows(row_list *rows);

/* The largest self amount first. A recursive function's total counts each stack once. */
function_totals rank_functions(const struct named_stacks *named, const row_list *rows);

#endif
