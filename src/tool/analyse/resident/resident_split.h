/* SPDX-License-Identifier: MIT */
/*
 * Splits the kernel's figure for a process into parts that add up to it. A page goes to the first
 * of these that has it: a live block, a recorded mapping, a module, the allocator, a thread's
 * stack. Whatever none of them has is unexplained.
 */
#ifndef TOOL_ANALYSE_RESIDENT_RESIDENT_SPLIT_H
#define TOOL_ANALYSE_RESIDENT_RESIDENT_SPLIT_H

#include "tool/analyse/resident/allocator_models.h"
#include "tool/analyse/resident/memory_history.h"

enum resident_part {
	PART_LIVE,
	PART_PINNED,
	PART_RETURNABLE,
	PART_UNDIVIDED, /* the allocator's, where blocks are unknown that would divide it in three
			 */
	PART_MAPPED,
	PART_STACKS,
	PART_FILES,
	PART_TRACER,
	PART_UNEXPLAINED,
	PART_COUNT
};

/* As JSON and the summary spell them. */
extern const char *const resident_part_names[PART_COUNT];

/* How much of a process's heap the trace shows. Each is less than the one before. */
enum block_knowledge {
	KNOWS_ALL_BLOCKS,
	KNOWS_LATE_BLOCKS, /* those since --pid, since a fork that was not seen, or in a part */
	KNOWS_SAMPLES,
};

struct resident_file {
	const char *path; /* in the strings */
	int64_t bytes;
};

/* Summed over the processes of one round. Sizes are in bytes. */
struct resident_totals {
	unsigned processes;
	enum block_knowledge knowledge; /* the least of any process */
	bool lacks_early_mappings;
	int64_t total, parts[PART_COUNT];
	VECTOR(struct resident_file) files;
	struct hash_map files_by_path; /* index + 1 */

	/* What each allocator's cure would give back, and what lies at the ends of glibc's arenas.
	 */
	int64_t curable[ALLOCATOR_KIND_COUNT], at_arena_ends;
	unsigned arenas_with_ends;

	int64_t swapped, huge, hugetlb;
	int64_t moved; /* by how much the live bytes changed while the pages were being read */
};

/* The work on one process. */
struct process_split {
	struct profile *profile;
	const struct event *event; /* the page list's end, which gives the rows their process */
	struct page_table *table;
	const struct memory_history *history;
	enum block_knowledge knowledge;
	enum allocator_kind allocator;
	struct resident_totals *totals;
	double parts[PART_COUNT];
	int64_t curable;
};

/* Adds to the totals and to the profile's sites. The caller sets every member but the last two. */
void resident_split(struct process_split *split, int64_t total);

/* The site for a stack that no selected event of this process has, or 0 if it is not selected. */
uint32_t resident_site_of(const struct process_split *split, uint32_t stack, enum event_kind kind);

#endif
