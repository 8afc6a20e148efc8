/* SPDX-License-Identifier: MIT */
#include "tool/model/moment.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#include "common/base/compiler.h"

/* No trace lasts this long, so a larger number of seconds is a date. */
static const int64_t longest_trace = 1000000000 * NANOSECONDS_PER_SECOND;

/* People round down, so a time of day this shortly before a trace began is not the next day's. */
static const int64_t longest_head_start = 6 * (3600 * NANOSECONDS_PER_SECOND);

static int64_t parse_unit(const char *text, int64_t default_unit)
{
	static const struct {
		const char *name;
		int64_t nanoseconds;
	} units[] = {
		{ "ns", 1 },
		{ "us", 1000 },
		{ "ms", 1000000 },
		{ "s", NANOSECONDS_PER_SECOND },
		{ "m", 60 * NANOSECONDS_PER_SECOND },
		{ "min", 60 * NANOSECONDS_PER_SECOND },
		{ "h", 3600 * NANOSECONDS_PER_SECOND },
		{ "d", 86400 * NANOSECONDS_PER_SECOND },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (!strcmp(text, units[i].name))
			return units[i].nanoseconds;
	}
	return *text ? 0 : default_unit;
}

bool duration_parse(const char *text, int64_t default_unit, int64_t *ret)
{
	const char *end = text + strspn(text, "0123456789.");
	int64_t unit = parse_unit(end, default_unit);
	bool has_digit = false;

	for (*ret = 0; isdigit((unsigned char) *text); text++, has_digit = true) {
		if (__builtin_mul_overflow(*ret, 10, ret) ||
		    __builtin_add_overflow(*ret, (*text - '0') * unit, ret))
			return false;
	}
	if (*text == '.')
		text++;
	for (int64_t place = unit / 10; isdigit((unsigned char) *text); text++, place /= 10) {
		has_digit = true;
		if (__builtin_add_overflow(*ret, (*text - '0') * place, ret))
			return false;
	}
	return unit && has_digit && text == end;
}

static bool parse_clock(const char *text, const char *format, enum moment_origin origin,
			struct moment *ret)
{
	struct tm parts = { .tm_isdst = -1 };
	const char *rest = strptime(text, format, &parts);
	int64_t seconds = 0, minute;

	if (!rest || (*rest && (*rest != ':' ||
				!duration_parse(rest + 1, NANOSECONDS_PER_SECOND, &seconds))))
		return false;
	minute = origin == SINCE_1970 ? mktime(&parts) : parts.tm_hour * 3600 + parts.tm_min * 60;
	ret->origin = origin;
	return seconds <= 61 * NANOSECONDS_PER_SECOND &&
	       !__builtin_mul_overflow(minute, NANOSECONDS_PER_SECOND, &minute) &&
	       !__builtin_add_overflow(minute, seconds, &ret->nanoseconds);
}

bool moment_parse(const char *text, struct moment *ret)
{
	if (duration_parse(text, NANOSECONDS_PER_SECOND, &ret->nanoseconds)) {
		ret->origin = ret->nanoseconds < longest_trace ? SINCE_TRACE_BEGAN : SINCE_1970;
		return true;
	}
	return parse_clock(text, "%H:%M", SINCE_MIDNIGHT, ret) ||
	       parse_clock(text, "%Y-%m-%d %H:%M", SINCE_1970, ret) ||
	       parse_clock(text, "%Y-%m-%dT%H:%M", SINCE_1970, ret);
}

static int64_t time_on_day(const struct moment *moment, int64_t trace_began, int days_later)
{
	time_t seconds = trace_began / NANOSECONDS_PER_SECOND;
	struct tm day;

	localtime_r(&seconds, &day);
	day.tm_mday += days_later;
	day.tm_hour = day.tm_sec = 0;
	day.tm_min = moment->nanoseconds / NANOSECONDS_PER_SECOND / 60;
	day.tm_isdst = -1;
	return mktime(&day) * NANOSECONDS_PER_SECOND +
	       moment->nanoseconds % (60 * NANOSECONDS_PER_SECOND);
}

/* The first time that the clock shows this, from the earliest on. */
static int64_t next_time_of_day(const struct moment *moment, int64_t earliest)
{
	int64_t time = time_on_day(moment, earliest, 0);

	return time >= earliest ? time : time_on_day(moment, earliest, 1);
}

static int64_t resolve(const struct moment *moment, int64_t trace_began, int64_t earliest,
		       int64_t if_unset)
{
	switch (moment->origin) {
	case SINCE_TRACE_BEGAN:
		return trace_began + moment->nanoseconds;
	case SINCE_MIDNIGHT:
		return next_time_of_day(moment, earliest);
	case SINCE_1970:
		return moment->nanoseconds;
	default:
		return if_unset;
	}
}

struct period period_resolve(const struct moment *begin, const struct moment *end,
			     int64_t trace_began)
{
	int64_t earliest = trace_began - longest_head_start;
	struct period period = { .begin = resolve(begin, trace_began, earliest, INT64_MIN) };

	period.end = resolve(end, trace_began, begin->origin ? period.begin : earliest, INT64_MAX);
	return period;
}

bool period_is_backwards(const struct moment *begin, const struct moment *end)
{
	int64_t excess = begin->nanoseconds - end->nanoseconds;

	return end->origin && begin->origin == end->origin && excess > 0 &&
	       (end->origin != SINCE_MIDNIGHT || excess < longest_head_start);
}
