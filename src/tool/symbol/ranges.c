/* SPDX-License-Identifier: MIT */
#include "tool/symbol/ranges.h"

static int compare(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->value < b->value) - (a->value > b->value);
}

void ranges_sort(range_set *ranges)
{
	uint64_t reach = 0;

	if (ranges->count)
		qsort(ranges->items, ranges->count, sizeof(*ranges->items), compare);
	vector_for_each(range, ranges)
		reach = range->reach = range->end > reach ? range->end : reach;
}

const struct range *ranges_find_next(const range_set *ranges, const struct range *previous,
				     uint64_t address)
{
	while (previous > ranges->items && previous[-1].reach > address) {
		if ((--previous)->end > address)
			return previous;
	}
	return NULL;
}

const struct range *ranges_find(const range_set *ranges, uint64_t address)
{
	size_t low = 0, high = ranges->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (ranges->items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? ranges_find_next(ranges, ranges->items + low, address) : NULL;
}
