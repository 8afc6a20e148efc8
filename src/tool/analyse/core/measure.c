/* SPDX-License-Identifier: MIT */
#include "tool/analyse/core/measure.h"

#include <inttypes.h>

#include "tool/analyse/core/profile.h"
#include "tool/base/util/size.h"

enum {
	LONGEST_EXACT_BYTES = 99999
};

#define LIST_MEASURE(constant, name, ...) [constant] = &(name),
const struct measure *const measures[MEASURE_COUNT] = { FOR_EACH_MEASURE(LIST_MEASURE,
									 LIST_MEASURE) };

static bool is_always_available(const struct profile *profile)
{
	(void) profile;
	return true;
}

const struct measure events_measure = {
	.name = "events",
	.title = "events",
	.traits = ONLY_GROWS | IS_ALWAYS_IN_JSON | IS_LABELLED_BY_EVENT,
	.record_with = "-e PATTERN",
	.is_available = is_always_available,
	.noun = "event",
	.label_key = "event",
};

static bool has_stretches(const struct profile *profile)
{
	return profile->selector.selection->wants_durations;
}

/* A stretch's duration belongs to no call site. stretch_ranking.c fills in the total. */
const struct measure duration_measure = {
	.name = "duration",
	.title = "duration",
	.unit = UNIT_NANOSECONDS,
	.record_with = "-e PATTERN",
	.is_available = has_stretches,
};

const char *unit_name(enum unit unit)
{
	return unit == UNIT_BYTES ? "bytes" : unit == UNIT_NANOSECONDS ? "nanoseconds" : "count";
}

struct amount_text amount_for_reading(int64_t amount, enum unit unit)
{
	uint64_t size = amount < 0 ? -(uint64_t) amount : (uint64_t) amount;
	struct amount_text result;

	if (unit == UNIT_BYTES && size > LONGEST_EXACT_BYTES) {
		snprintf(result.text, sizeof(result.text), "%s%s", amount < 0 ? "-" : "",
			 size_for_reading(size).text);
	} else if (unit == UNIT_NANOSECONDS) {
		snprintf(result.text, sizeof(result.text), "%s", duration_for_reading(amount).text);
	} else {
		snprintf(result.text, sizeof(result.text), "%" PRId64 "%s", amount,
			 unit == UNIT_BYTES ? " B" : "");
	}
	return result;
}

struct amount_text change_for_reading(int64_t change, enum unit unit)
{
	struct amount_text result;

	snprintf(result.text, sizeof(result.text), "%s%.38s", change > 0 ? "+" : "",
		 amount_for_reading(change, unit).text);
	return result;
}
