/* SPDX-License-Identifier: MIT */
/* Times and durations as users type them. */
#ifndef TOOL_MODEL_MOMENT_H
#define TOOL_MODEL_MOMENT_H

#include <stdbool.h>
#include <stdint.h>

#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

enum moment_origin {
	MOMENT_UNSET,
	SINCE_TRACE_BEGAN,
	SINCE_MIDNIGHT,
	SINCE_1970,
};

struct moment {
	enum moment_origin origin;
	int64_t nanoseconds;
};

/*
 * Parses a decimal number that ends in ns, us, ms, s, m, h or d. A number without a unit is
 * multiplied by default_unit, which is in nanoseconds. If default_unit is 0, such a number is
 * refused.
 */
bool duration_parse(const char *text, int64_t default_unit, int64_t *ret);

/* "1.5", "200ms", "1714572187.25", or in local time "14:03:07.25" or "2024-05-01 14:03:07". */
bool moment_parse(const char *text, struct moment *ret);

/* In nanoseconds since 1970. */
struct period {
	int64_t begin, end;
};

/*
 * A time of day means its next occurrence: for begin, after the start of the trace, and for end,
 * after begin. Either moment may be unset.
 */
struct period period_resolve(const struct moment *begin, const struct moment *end,
			     int64_t trace_began);

/* A period from 23:55 to 00:05 is not backwards, because it passes midnight. */
bool period_is_backwards(const struct moment *begin, const struct moment *end);

#endif
