/* SPDX-License-Identifier: MIT */
/* The blocks that a scan found lost, and which of them each of the others hangs from. */
#ifndef TOOL_ANALYSE_MEMORY_LOST_GRAPH_H
#define TOOL_ANALYSE_MEMORY_LOST_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/events/scan_words.h"
#include "tool/base/util/vector.h"

/* Two owners that are no blocks. */
#define NOT_LOST UINT32_MAX
#define POSSIBLY_LOST (UINT32_MAX - 1)

struct lost_block {
	uint64_t address;
	size_t first_held; /* in the graph's held, where the next block's end it */
	/* The directly lost block that it is charged to, as index + 1, or one of those two. It is 0
	 * until then. */
	uint32_t owner;
	bool is_held;
};

/* A word that may be a pointer leads to the block. */
struct lost_doubt {
	uint32_t block; /* its index */
	enum scan_word kind;
	uint64_t address;
};

struct lost_graph {
	VECTOR(struct lost_block) blocks; /* by address */
	VECTOR(uint32_t) held;		  /* indexes of blocks */
	VECTOR(struct lost_doubt) doubts;
	VECTOR(uint32_t) pending;
};

/* From the words of a scan's events. Blocks that are out of order, or unknown, are left out. */
void lost_graph_init(struct lost_graph *graph, const uint64_t *words, size_t count);
void lost_graph_deinit(struct lost_graph *graph);

/* Gives the block, and all that hangs from it and has no owner yet, to this owner. */
void lost_graph_claim(struct lost_graph *graph, uint32_t index, uint32_t owner);

/* For all that are left. Of a ring that nothing else holds, one block stands for the rest. */
void lost_graph_choose_owners(struct lost_graph *graph);

#endif
