/* SPDX-License-Identifier: MIT */
/*
 * A tree in which stacks share their outer frames. A stack is identified by the number of its
 * innermost node, so equal stacks have equal numbers. Each node holds an "item", whose meaning is
 * up to the tree's owner. It is usually the number of a frame.
 */
#ifndef TOOL_MODEL_CALL_TREE_H
#define TOOL_MODEL_CALL_TREE_H

#include <stdbool.h>

#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"

/*
 * Every tree begins with these nodes, which hold no item. A stack's root says how the stack ended.
 */
enum stack_root {
	ROOT_NO_STACK,
	ROOT_COMPLETE,
	ROOT_CUT,
	ROOT_UNSURE,
	ROOT_UNKNOWN_ID,
	ROOT_MALFORMED,
	ROOT_COUNT
};

struct call_node {
	uint32_t caller;
	uint32_t item;
	uint32_t first_callee; /* or 0 */
};

struct call_tree {
	VECTOR(struct call_node) nodes; /* a caller comes before its callees */
	/*
	 * Most nodes have one callee, which first_callee finds without a lookup. This map holds the
	 * other callees.
	 */
	struct hash_map by_caller_and_item;
};

void call_tree_init(struct call_tree *tree);
void call_tree_deinit(struct call_tree *tree);
uint32_t call_tree_add(struct call_tree *tree, uint32_t caller, uint32_t item);
enum stack_root call_tree_root(const struct call_tree *tree, uint32_t node);

static inline bool is_root(uint32_t node)
{
	return node < ROOT_COUNT;
}

static inline uint32_t call_tree_caller(const struct call_tree *tree, uint32_t node)
{
	return tree->nodes.items[node].caller;
}

static inline uint32_t call_tree_item(const struct call_tree *tree, uint32_t node)
{
	return tree->nodes.items[node].item;
}

void *annotations_extend(void *items, size_t *count, size_t *capacity, size_t index,
			 size_t size) COLD NEVER_NULL;

/*
 * Returns a pointer to an element of a vector that holds data for each node, thread or the like.
 * The vector grows as needed, and new elements are zeroed.
 */
#define annotation_at(vector, index) \
	({ \
		if (unlikely((vector)->count <= (index))) \
			(vector)->items = annotations_extend( \
				(vector)->items, &(vector)->count, &(vector)->capacity, index, \
				sizeof(__typeof__(*(vector)->items))); \
		/* The analyzer cannot see that a vector with a count has items. */ \
		if (!(vector)->items) \
			__builtin_unreachable(); \
		&(vector)->items[index]; \
	})

#endif
