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
 * A decimal number with ns, us, ms, s, m, h or d after it. With none, it is in units of this many
 * nanoseconds, or is refused if that is 0.
 */
bool duration_parse(const char *text, int64_t default_unit, int64_t *ret);

/* "1.5", "200ms", "1714572187.25", or in local time "14:03:07.25" or "2024-05-01 14:03:07". */
bool moment_parse(const char *text, struct moment *ret);

/* In nanoseconds since 1970. */
struct period {
	int64_t begin, end;
};

/* A time of day is the next one: for the end, from the beginning on. Either may be unset. */
struct period period_resolve(const struct moment *begin, const struct moment *end,
			     int64_t trace_began);

/* From 23:55 to 00:05 is not: it passes midnight. */
bool period_is_backwards(const struct moment *begin, const struct moment *end);

#endif
