/* SPDX-License-Identifier: MIT */
/*
 * A measure is what `report --by` names. Its struct says how it is spelled and how it behaves, so
 * that the rankings, the caveats and the formats need no list of special cases.
 */
#ifndef TOOL_ANALYSE_CORE_MEASURE_H
#define TOOL_ANALYSE_CORE_MEASURE_H

#include "tool/analyse/core/caveat.h"
#include "tool/analyse/core/measure_table.h"
#include "tool/model/event.h"

struct profile;
struct site;
struct sums;
struct suppressions;

/* What is summed for each call site: first the measures, and then their counts. */
/* clang-format off */
#define MEASURE_CONSTANT(constant, ...) constant,
#define COUNT_CONSTANT(constant, name, count) count,
#define NO_CONSTANT(...)
enum quantity {
	FOR_EACH_MEASURE(MEASURE_CONSTANT, MEASURE_CONSTANT)
	MEASURE_COUNT,
	LAST_MEASURE = MEASURE_COUNT - 1,
	FOR_EACH_MEASURE(NO_CONSTANT, COUNT_CONSTANT)
	QUANTITY_COUNT
};
/* clang-format on */

enum unit {
	UNIT_COUNT,
	UNIT_BYTES,
	UNIT_NANOSECONDS,
};

enum measure_trait {
	/* Lost events can make the measure too small, but never too large. */
	ONLY_GROWS = 1 << 0,
	/* The measure may be too small unless the recording began with the program. */
	NEEDS_START = 1 << 1,
	/* The measure may be wrong either way unless the recording began with the program. */
	NEEDS_WHOLE_HISTORY = 1 << 2,
	/* The measure describes the end of each process, so the trace must show that end. */
	NEEDS_END = 1 << 3,
	/* The measure pairs the events of one thread, so the trace must tell threads apart. */
	NEEDS_THREADS = 1 << 4,
	/* A part of a sampled trace is enough, since the part lists the live samples again. */
	IS_RESTATED = 1 << 5,
	/* The measure is taken at a ledger's highest point, so it cannot be summed over time. */
	IS_PEAK = 1 << 6,
	/* The measure is the state at the end of the selection, so --each cannot show it. */
	IS_STATE = 1 << 7,
	/* The measure's unit is per hour. */
	IS_RATE = 1 << 8,
	/* The measure is about heap blocks: --sample estimates it, and --resource replaces it. */
	IS_OF_HEAP = 1 << 9,
	GROUPS_BY_SIZE = 1 << 10,
	GROUPS_BY_LIFETIME = 1 << 11,
	/* The text report begins with a table of functions, with their self and total amounts. */
	HAS_FUNCTION_TABLE = 1 << 12,
	/* JSON gives a total of 0 even if the measure was not recorded. Scripts rely on those keys.
	 */
	IS_ALWAYS_IN_JSON = 1 << 13,
	/* A row's label is the name of its event, in place of the event's own label. */
	IS_LABELLED_BY_EVENT = 1 << 14,
	/* The summary shows its stacks whenever it is not 0, since any amount is a defect. */
	IS_DEFECT = 1 << 15,
	/* A site's event names a kind, such as "lock", and its label names the call. */
	NAMES_KINDS = 1 << 20,
	/* The measure is not about blocks, but it needs every call of the allocator. */
	COUNTS_HEAP_CALLS = 1 << 21,
};

/* How to show the stacks that are related to a row, such as those that freed its blocks. */
struct related_stacks {
	const char *key, *amount_key; /* in JSON */
	const char *verb;	      /* "freed", for "3 freed by"; NULL for a lock's holders */
	bool (*apply_to)(const struct sums *sums, const struct site *site);
};

struct measure {
	const char *name;  /* for --by */
	const char *title; /* "bytes leaked" */
	enum unit unit;
	unsigned traits;
	const struct analyser *analyser; /* NULL if the profile itself sums the measure */

	enum event_kind source;	 /* the measure needs events of this kind */
	const char *record_with; /* the option of record that gives those events */
	/* If this is set, it replaces the test that the trace can have events of that kind. */
	bool (*is_available)(const struct profile *profile);

	/* A row says "in 3 blocks". Without a noun it has no count. */
	const char *noun;
	enum quantity counted; /* the quantity that is counted; 0 for the measure itself */
	const char *count_key; /* of that count in JSON's totals, or NULL */
	const char *label_key; /* of a row's label in JSON and pprof; NULL for "heap" */
	/*
	 * Without --by, a report shows the trace's measure with the lowest rank. A rank of 0 means
	 * that the measure is never the default.
	 */
	unsigned default_rank;

	/* Each of the members below may be NULL. */
	const struct measure *of_resources; /* the spelling for resources, which have no size */
	const struct related_stacks *related;
	/* Adds the reasons to distrust this measure. It is called only if the measure is available.
	 */
	void (*check)(caveat_list *caveats, const struct sums *sums, enum quantity measure);
	/* Whether the site's row belongs after all others, however large it is. */
	bool (*is_idle)(const struct sums *sums, const struct site *site);
	/* Whether the measure leaves this event out. --each must know that as the event comes. */
	bool (*excludes)(struct profile *profile, const struct suppressions *suppressions,
			 uint32_t stack, const struct event *event);
};

#define DECLARE_MEASURE(constant, name, ...) extern const struct measure name;
FOR_EACH_MEASURE(DECLARE_MEASURE, DECLARE_MEASURE)

extern const struct measure *const measures[MEASURE_COUNT];

/* Whether the measure has any of these traits. */
static inline bool measure_is(enum quantity measure, unsigned traits)
{
	return measures[measure]->traits & traits;
}

/* The quantity that gives a row's count. */
static inline enum quantity count_of(enum quantity measure)
{
	return measures[measure]->counted ?: measure;
}

const char *unit_name(enum unit unit);

struct amount_text {
	char text[40];
};

/* "1234", "1.5 MiB" or "2.35 ms". The text lasts until the end of the calling statement. */
struct amount_text amount_for_reading(int64_t amount, enum unit unit);

/* The same, with a plus sign before a growth. */
struct amount_text change_for_reading(int64_t change, enum unit unit);

#define BYTES(amount) amount_for_reading(amount, UNIT_BYTES).text
#define DURATION(amount) amount_for_reading(amount, UNIT_NANOSECONDS).text

static inline const char *plural(int64_t count)
{
	return count == 1 || count == -1 ? "" : "s";
}

#endif
