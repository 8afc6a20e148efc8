/* SPDX-License-Identifier: MIT */
#include "tool/show/page/slots.h"

static int compare_proposals(const void *left, const void *right)
{
	const struct proposed_edge *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

void slots_init(struct slots *slots, edge_proposals proposals)
{
	if (proposals.count)
		qsort(proposals.items, proposals.count, sizeof(*proposals.items),
		      compare_proposals);
	*slots = (struct slots){ proposals, .last_edge = INT64_MIN, .next_proposal = INT64_MIN };
}

void slots_deinit(struct slots *slots)
{
	vector_deinit(&slots->proposals);
	vector_deinit(&slots->edges);
}

void slots_decide(struct slots *slots, int64_t time, enum edge_priority lowest)
{
	for (; slots->decided < slots->proposals.count; slots->decided++) {
		const struct proposed_edge *proposal = &slots->proposals.items[slots->decided];

		slots->next_proposal = proposal->time;
		if (proposal->time > time)
			return;
		if (proposal->priority <= lowest && proposal->time != slots->last_edge) {
			vector_push(&slots->edges, proposal->time);
			slots->last_edge = proposal->time;
		}
	}
	slots->next_proposal = INT64_MAX;
}

uint32_t slots_search(const struct slots *slots, int64_t time)
{
	size_t low = 0, high = slots->edges.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (slots->edges.items[middle] < time)
			low = middle + 1;
		else
			high = middle;
	}
	return 2 * low + (low < slots->edges.count && slots->edges.items[low] == time);
}

int64_t round_step(int64_t least)
{
	int64_t step = 1;

	for (int i = 0; step < least && step < INT64_MAX / 3; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	return step;
}
