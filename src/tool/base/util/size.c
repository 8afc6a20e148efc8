/* SPDX-License-Identifier: MIT */
#include "tool/base/util/size.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char units[] = "KMGT";

bool size_parse(const char *text, uint64_t *ret)
{
	const char *unit;
	char *end;
	double bytes = strtod(text, &end);

	if (end == text || end != text + strspn(text, "0123456789."))
		return false;
	unit = *end ? strchr(units, toupper((unsigned char) *end)) : NULL;
	if (unit) {
		bytes *= (double) (KIBIBYTE << (10 * (unit - units)));
		end += strcasecmp(end + 1, "iB") ? 1 : 2;
	}
	if ((*end && strcasecmp(end, "B") != 0) || bytes < 1 || bytes > 0x1p50)
		return false;
	*ret = (uint64_t) bytes;
	return true;
}

struct size_text size_for_reading(uint64_t bytes)
{
	struct size_text size;
	double amount = (double) bytes;
	int unit = -1;

	for (; amount >= 1024 && units[unit + 1]; unit++)
		amount /= 1024;
	if (unit < 0)
		snprintf(size.text, sizeof(size.text), "%" PRIu64 " B", bytes);
	else
		snprintf(size.text, sizeof(size.text), "%.1f %ciB", amount, units[unit]);
	return size;
}

struct size_text size_for_typing(uint64_t bytes)
{
	struct size_text size;
	char unit[2] = "";

	/* The lttng command knows no T. */
	for (int i = 0; bytes && bytes % 1024 == 0 && units[i] != 'T'; i++) {
		bytes /= 1024;
		unit[0] = units[i];
	}
	snprintf(size.text, sizeof(size.text), "%" PRIu64 "%s", bytes, unit);
	return size;
}

struct size_text duration_for_reading(int64_t nanoseconds)
{
	static const char *const time_units[] = { "us", "ms", "s" };
	const uint64_t size = nanoseconds < 0 ? -(uint64_t) nanoseconds : (uint64_t) nanoseconds;
	const int step = size >= 1000000000 ? 2 : size >= 1000000;
	struct size_text result;

	if (size < 1000)
		snprintf(result.text, sizeof(result.text), "%d ns", (int) nanoseconds);
	else
		snprintf(result.text, sizeof(result.text), "%.2f %s",
			 (double) nanoseconds / (step == 2 ? 1e9
						 : step	   ? 1e6
							   : 1e3),
			 time_units[step]);
	return result;
}
