/* SPDX-License-Identifier: MIT */
/*
 * The blocks that a scan found to be lost, and the pointers between them. A block that only lost
 * blocks point to is charged to a directly lost block, its "owner".
 */
#ifndef TOOL_ANALYSE_MEMORY_LOST_GRAPH_H
#define TOOL_ANALYSE_MEMORY_LOST_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

#include "protocol/events/scan_words.h"
#include "tool/base/util/vector.h"

/* These two values of owner stand for no block. */
#define NOT_LOST UINT32_MAX
#define POSSIBLY_LOST (UINT32_MAX - 1)

struct lost_block {
	uint64_t address;
	/*
	 * This block's pointers begin at this index in the graph's "held", and end where the next
	 * block's begin.
	 */
	size_t first_held;
	/*
	 * The owner's index + 1, or NOT_LOST or POSSIBLY_LOST. It is 0 until an owner has been
	 * chosen.
	 */
	uint32_t owner;
	bool is_held;
};

/* A word that may or may not be a pointer to the block. */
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

/*
 * Builds the graph from the words of a scan's events. It leaves out blocks that are unknown or out
 * of order.
 */
void lost_graph_init(struct lost_graph *graph, const uint64_t *words, size_t count);
void lost_graph_deinit(struct lost_graph *graph);

/* Gives this owner to the block, and to every block that it leads to and that has no owner yet. */
void lost_graph_claim(struct lost_graph *graph, uint32_t index, uint32_t owner);

/*
 * Chooses owners for all remaining blocks. In a cycle that nothing else points to, one block
 * becomes the owner of the others.
 */
void lost_graph_choose_owners(struct lost_graph *graph);

#endif
