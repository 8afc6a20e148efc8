/* SPDX-License-Identifier: MIT */
/* Address ranges, which may nest or overlap, searched by address. A zeroed set is empty. */
#ifndef TOOL_SYMBOL_RANGES_H
#define TOOL_SYMBOL_RANGES_H

#include <stdint.h>

#include "tool/base/util/vector.h"

struct range {
	uint64_t start, end;
	uint64_t value;
	uint64_t reach; /* set by ranges_sort: the highest end up to here */
};

typedef VECTOR(struct range) range_set;

void ranges_sort(range_set *ranges);

/* Of the ranges that hold the address, the one that starts last; or NULL. */
const struct range *ranges_find(const range_set *ranges, uint64_t address);

/* The next range that holds the address, by falling start and then by rising value; or NULL. */
const struct range *ranges_find_next(const range_set *ranges, const struct range *previous,
				     uint64_t address);

#endif
