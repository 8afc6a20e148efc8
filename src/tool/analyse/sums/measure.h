/* SPDX-License-Identifier: MIT */
/* The quantities that a report can rank call stacks by. */
#ifndef TOOL_ANALYSE_SUMS_MEASURE_H
#define TOOL_ANALYSE_SUMS_MEASURE_H

#include "tool/model/event.h"

/* What is summed for each call site. The measures come first. */
enum quantity {
	MEASURE_EVENTS,
	MEASURE_ALLOCATIONS,
	MEASURE_BYTES,
	MEASURE_PEAK,
	MEASURE_LEAKS,
	MEASURE_LOST,
	MEASURE_TEMPORARY,
	MEASURE_MAPPED,
	MEASURE_STILL_MAPPED,
	MEASURE_LOCK_WAIT,
	MEASURE_TIME,
	MEASURE_LIVE,
	MEASURE_GROWTH,
	MEASURE_CPU,
	MEASURE_WAIT,
	MEASURE_STRAY_CLOSES,
	MEASURE_DOUBLE_CLOSES,
	MEASURE_POSSIBLY_LOST,
	MEASURE_DURATION, /* of stretches, which belongs to no call site */
	MEASURE_COUNT,

	PEAK_BLOCKS = MEASURE_COUNT,
	LEAKED_BLOCKS,
	LIVE_BLOCKS,
	LOST_BLOCKS,
	LOST_DIRECTLY, /* in bytes, without what hangs from them */
	LOCK_WAITS,
	FUNCTION_CALLS,
	CPU_SAMPLES,
	WAITS,
	QUANTITY_COUNT
};

enum unit {
	UNIT_COUNT,
	UNIT_BYTES,
	UNIT_NANOSECONDS,
};

struct measure {
	const char *name;
	const char *title;
	enum unit unit;
	const char *noun;	 /* for one of what is counted, or NULL if nothing is */
	enum quantity counted;	 /* the quantity that counts them */
	enum event_kind source;	 /* it needs events of this kind */
	const char *record_with; /* the option of record that gets them */
	bool only_grows;	 /* lost events can only make it smaller */
};

extern const struct measure measures[MEASURE_COUNT];

static inline bool measure_is_of_heap(enum quantity measure)
{
	return measures[measure].source == EVENT_ALLOC || measures[measure].source == EVENT_SCAN;
}

/* How a measure of the heap reads if it counts resources, which have no size. */
const struct measure *measure_of_resources(enum quantity measure);

const char *unit_name(enum unit unit);

#endif
