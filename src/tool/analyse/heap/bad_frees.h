/* SPDX-License-Identifier: MIT */
/*
 * Finds the free that a process crashed in: a second free of a block, or a free of an address that
 * was never allocated. A free is recorded before the allocator sees it, so it is in the trace.
 */
#ifndef TOOL_ANALYSE_HEAP_BAD_FREES_H
#define TOOL_ANALYSE_HEAP_BAD_FREES_H

#include "tool/model/trace_info.h"

/* The stacks of the latest block at one address. */
struct block_history {
	uint32_t allocated_by, freed_by;
	bool is_freed;
};

struct bad_free {
	const struct thread *thread; /* NULL if the thread's latest call was valid */
	uint64_t address;
	uint32_t stack;
	bool is_second;
	struct block_history block; /* if it is a second free */
};

struct free_counts {
	uint64_t known, unknown;
};

/* A zeroed struct is ready for use. */
struct bad_frees {
	struct hash_map blocks_by_address; /* index + 1 */
	VECTOR(struct block_history) blocks;
	VECTOR(struct bad_free) latest;	   /* by thread number */
	VECTOR(struct free_counts) counts; /* by process number */
};

void bad_frees_deinit(struct bad_frees *frees);

/* Call this for every allocation and free of malloc's heap, in order. */
void bad_frees_add(struct bad_frees *frees, const struct event *event);

/*
 * Returns whether the trace proves that an entry of "latest" is a bad free. Call it after the last
 * event.
 */
bool bad_free_is_proven(const struct bad_frees *frees, const struct bad_free *call,
			const struct trace_info *trace);

#endif
