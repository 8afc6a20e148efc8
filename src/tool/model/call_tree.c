/* SPDX-License-Identifier: MIT */
#include "tool/model/call_tree.h"

#include <string.h>

void call_tree_init(struct call_tree *tree)
{
	*tree = (struct call_tree){ 0 };
	for (uint32_t root = 0; root < ROOT_COUNT; root++)
		vector_push(&tree->nodes, (struct call_node){ .caller = root });
}

void call_tree_deinit(struct call_tree *tree)
{
	vector_deinit(&tree->nodes);
	hash_map_deinit(&tree->by_caller_and_item);
}

uint32_t call_tree_add(struct call_tree *tree, uint32_t caller, uint32_t item)
{
	uint32_t *node = &tree->nodes.items[caller].first_callee;

	if (*node && call_tree_item(tree, *node) != item)
		node = hash_map_slot(&tree->by_caller_and_item, hash_pair_key(caller, item));
	if (*node)
		return *node;
	*node = tree->nodes.count;
	vector_push(&tree->nodes, (struct call_node){ caller, item, 0 });
	return tree->nodes.count - 1;
}

enum stack_root call_tree_root(const struct call_tree *tree, uint32_t node)
{
	while (!is_root(node))
		node = call_tree_caller(tree, node);
	return node;
}

void *annotations_extend(void *items, size_t *count, size_t *capacity, size_t index, size_t size)
{
	if (!items || index >= *capacity) {
		*capacity = 2 * index + 8;
		items = xreallocarray(items, *capacity, size);
	}
	memset((char *) items + *count * size, 0, (index + 1 - *count) * size);
	*count = index + 1;
	return items;
}
