/* SPDX-License-Identifier: MIT */
/*
 * The analyser of --reachability. Each process scans its own memory for pointers as it exits, and
 * records the blocks that nothing points to. The heap's analyser knows who allocated those blocks.
 */
#ifndef TOOL_ANALYSE_MEMORY_SCAN_ANALYSER_H
#define TOOL_ANALYSE_MEMORY_SCAN_ANALYSER_H

#include "tool/analyse/heap/heap_analyser.h"

/* What one process's scan recorded. */
struct process_scan {
	VECTOR(uint64_t) lost;	    /* the words of its events: see scan_words.h */
	const char *failure;	    /* empty on success; NULL if the scan never ended */
	uint32_t unknown_allocator; /* in the strings, or 0 */
};

struct scan_state {
	VECTOR(struct process_scan) scans; /* by process number */
};

/* All are in bytes. */
struct scan_result {
	int64_t lost_directly; /* without the blocks that only lost blocks point to */
	int64_t suppressed_lost;
	int64_t lost_of_parents; /* allocated by a process that --pid leaves out */
};

static inline struct scan_state *scan_state(const struct profile *profile)
{
	return profile->states[MEASURE_LOST];
}

static inline struct scan_result *scan_result(const struct sums *sums)
{
	return sums->results[MEASURE_LOST];
}

void sum_lost_blocks(struct sums *sums);

#endif
