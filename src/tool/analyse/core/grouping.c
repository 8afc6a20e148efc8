/* SPDX-License-Identifier: MIT */
#include "tool/analyse/core/grouping.h"

const char *const grouping_names[GROUPING_COUNT] = {
	[GROUP_THREAD] = "thread",     [GROUP_PROCESS] = "process", [GROUP_MODULE] = "module",
	[GROUP_FUNCTION] = "function", [GROUP_FILE] = "file",	    [GROUP_SIZE] = "size",
	[GROUP_LIFETIME] = "lifetime", [GROUP_EVENT] = "event",	    [GROUP_FIELD] = "field",
};

bool grouping_suits(enum grouping grouping, enum quantity measure)
{
	if (grouping == GROUP_LIFETIME)
		return measure_is(measure, GROUPS_BY_LIFETIME);
	return grouping != GROUP_SIZE || measure_is(measure, GROUPS_BY_SIZE);
}

/* Sizes double from 8 bytes, and lifetimes grow tenfold from a microsecond. */
static int64_t next_limit(enum grouping grouping, int64_t limit)
{
	if (limit < 0)
		return grouping == GROUP_SIZE ? 8 : 1000;
	return __builtin_mul_overflow(limit, grouping == GROUP_SIZE ? 2 : 10, &limit) ? INT64_MAX
										      : limit;
}

uint32_t bin_of(enum grouping grouping, uint64_t value)
{
	int64_t limit = next_limit(grouping, -1);
	uint32_t bin = 1;

	for (; value > (uint64_t) limit && limit < INT64_MAX; bin++)
		limit = next_limit(grouping, limit);
	return bin;
}

int64_t bin_limit(enum grouping grouping, uint32_t bin)
{
	int64_t limit = -1;

	while (bin--)
		limit = next_limit(grouping, limit);
	return limit;
}
