/* SPDX-License-Identifier: MIT */
/* The clock for timeouts and intervals. */
#ifndef TOOL_BASE_UTIL_CLOCK_H
#define TOOL_BASE_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

/* Monotonic, from an arbitrary origin. */
static inline int64_t clock_milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t) now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#endif
