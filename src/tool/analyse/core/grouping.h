/* SPDX-License-Identifier: MIT */
/* What a report can sum by, in place of call stacks. */
#ifndef TOOL_ANALYSE_CORE_GROUPING_H
#define TOOL_ANALYSE_CORE_GROUPING_H

#include "tool/analyse/core/measure.h"

enum grouping {
	GROUP_NONE,
	GROUP_THREAD,
	GROUP_PROCESS,
	GROUP_MODULE,
	GROUP_FUNCTION,
	GROUP_FILE,
	GROUP_SIZE,
	GROUP_LIFETIME,
	GROUP_EVENT,
	GROUP_FIELD, /* the selection names the field */
	GROUPING_COUNT
};

extern const char *const grouping_names[GROUPING_COUNT];

bool grouping_suits(enum grouping grouping, enum quantity measure);

/*
 * Sizes and lifetimes fall into bins, which count from 1. This bin is for the blocks that were
 * never freed.
 */
#define ENDLESS_BIN UINT32_MAX

uint32_t bin_of(enum grouping grouping, uint64_t value);

/* Returns the largest value in the bin, in bytes or nanoseconds. For bin 0 it returns -1. */
int64_t bin_limit(enum grouping grouping, uint32_t bin);

#endif
