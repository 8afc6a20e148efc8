/* SPDX-License-Identifier: MIT */
#include "tool/analyse/memory/lost_graph.h"

#include "tool/base/util/hash_map.h"

void lost_graph_init(struct lost_graph *graph, const uint64_t *words, size_t count)
{
	struct hash_map numbers = { 0 };
	uint64_t last = 0;
	size_t begun = 0;

	*graph = (struct lost_graph){ 0 };
	for (size_t i = 0; i < count && graph->blocks.count < POSSIBLY_LOST - 1; i++) {
		if (!(words[i] & SCAN_KIND_MASK) && words[i] > last) {
			vector_push(&graph->blocks,
				    (struct lost_block){ .address = last = words[i] });
			*hash_map_slot(&numbers, last) = graph->blocks.count;
		}
	}
	for (size_t i = 0; i < count; i++) {
		const enum scan_word kind = words[i] & SCAN_KIND_MASK;
		const uint32_t held =
			kind == SCAN_HELD ? hash_map_get(&numbers, words[i] - kind) : 0;

		if (begun < graph->blocks.count && words[i] == graph->blocks.items[begun].address) {
			graph->blocks.items[begun++].first_held = graph->held.count;
		} else if (held && begun) {
			vector_push(&graph->held, held - 1);
			graph->blocks.items[held - 1].is_held = true;
		} else if (kind > SCAN_HELD && begun) {
			vector_push(&graph->doubts,
				    (struct lost_doubt){ begun - 1, kind, words[i] - kind });
		}
	}
	hash_map_deinit(&numbers);
}

void lost_graph_deinit(struct lost_graph *graph)
{
	vector_deinit(&graph->blocks);
	vector_deinit(&graph->held);
	vector_deinit(&graph->doubts);
	vector_deinit(&graph->pending);
}

static void take(struct lost_graph *graph, uint32_t index, uint32_t owner)
{
	if (!graph->blocks.items[index].owner) {
		graph->blocks.items[index].owner = owner;
		vector_push(&graph->pending, index);
	}
}

void lost_graph_claim(struct lost_graph *graph, uint32_t index, uint32_t owner)
{
	take(graph, index, owner);
	while (graph->pending.count) {
		uint32_t at = graph->pending.items[--graph->pending.count];
		size_t end = at + 1 < graph->blocks.count ? graph->blocks.items[at + 1].first_held
							  : graph->held.count;

		for (size_t i = graph->blocks.items[at].first_held; i < end; i++)
			take(graph, graph->held.items[i], owner);
	}
}

/*
 * What is left once the unheld blocks have claimed theirs are rings, and what hangs from them. A
 * first pass may start at such a hanger. But whatever holds one starts later, so in the opposite
 * order every start that is still free lies in a ring that nothing else holds.
 */
void lost_graph_choose_owners(struct lost_graph *graph)
{
	VECTOR(uint32_t) left = { 0 }, starts = { 0 };

	for (uint32_t i = 0; i < graph->blocks.count; i++) {
		if (!graph->blocks.items[i].is_held)
			lost_graph_claim(graph, i, i + 1);
	}
	for (uint32_t i = 0; i < graph->blocks.count; i++) {
		if (!graph->blocks.items[i].owner)
			vector_push(&left, i);
	}
	vector_for_each(index, &left) {
		if (!graph->blocks.items[*index].owner)
			vector_push(&starts, *index);
		lost_graph_claim(graph, *index, *index + 1);
	}
	vector_for_each(index, &left)
		graph->blocks.items[*index].owner = 0;
	while (starts.count) {
		uint32_t index = starts.items[--starts.count];

		lost_graph_claim(graph, index, index + 1);
	}
	vector_deinit(&left);
	vector_deinit(&starts);
}
