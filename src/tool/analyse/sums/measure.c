/* SPDX-License-Identifier: MIT */
#include "tool/analyse/sums/measure.h"

/* clang-format off */
const struct measure measures[MEASURE_COUNT] = {
	[MEASURE_EVENTS] = { "events", "events", UNIT_COUNT,
		"event", MEASURE_EVENTS, EVENT_TRACEPOINT, "-e PATTERN", true },
	[MEASURE_ALLOCATIONS] = { "allocations", "allocations", UNIT_COUNT,
		"allocation", MEASURE_ALLOCATIONS, EVENT_ALLOC, "--heap", true },
	[MEASURE_BYTES] = { "bytes", "bytes allocated", UNIT_BYTES,
		"allocation", MEASURE_ALLOCATIONS, EVENT_ALLOC, "--heap", true },
	[MEASURE_PEAK] = { "peak", "bytes live at the peak", UNIT_BYTES,
		"block", PEAK_BLOCKS, EVENT_ALLOC, "--heap", false },
	[MEASURE_LEAKS] = { "leaks", "bytes leaked", UNIT_BYTES,
		"block", LEAKED_BLOCKS, EVENT_ALLOC, "--heap", false },
	[MEASURE_LOST] = { "lost", "bytes lost", UNIT_BYTES,
		"block", LOST_BLOCKS, EVENT_SCAN, "--reachability", false },
	[MEASURE_TEMPORARY] = { "temporary", "temporary allocations", UNIT_COUNT,
		"allocation", MEASURE_TEMPORARY, EVENT_ALLOC, "--heap", false },
	[MEASURE_MAPPED] = { "mapped", "bytes mapped at the peak", UNIT_BYTES,
		0, MEASURE_MAPPED, EVENT_MMAP, "--mmap", false },
	[MEASURE_STILL_MAPPED] = { "still-mapped", "bytes never unmapped", UNIT_BYTES,
		0, MEASURE_STILL_MAPPED, EVENT_MMAP, "--mmap", false },
	[MEASURE_LOCK_WAIT] = { "lock-wait", "time waiting for locks", UNIT_NANOSECONDS,
		"wait", LOCK_WAITS, EVENT_LOCK_REQUEST, "--locks", false },
	[MEASURE_TIME] = { "time", "time in functions", UNIT_NANOSECONDS,
		"call", FUNCTION_CALLS, EVENT_FUNCTION_ENTRY, "--functions", false },
	[MEASURE_LIVE] = { "live", "bytes live", UNIT_BYTES,
		"block", LIVE_BLOCKS, EVENT_ALLOC, "--heap", false },
	[MEASURE_GROWTH] = { "growth", "growth in bytes an hour", UNIT_BYTES,
		0, MEASURE_GROWTH, EVENT_ALLOC, "--heap", false },
	[MEASURE_CPU] = { "cpu", "CPU time", UNIT_NANOSECONDS,
		"sample", CPU_SAMPLES, EVENT_CPU_SAMPLE, "--cpu", true },
	[MEASURE_WAIT] = { "wait", "time blocked", UNIT_NANOSECONDS,
		"wait", WAITS, EVENT_WAIT, "--waits", true },
	[MEASURE_STRAY_CLOSES] = { "stray-closes", "closes without an open", UNIT_COUNT,
		"close", MEASURE_STRAY_CLOSES, EVENT_ALLOC, "--fds, or give report --resource", false },
	[MEASURE_DOUBLE_CLOSES] = { "double-closes", "second closes", UNIT_COUNT,
		"close", MEASURE_DOUBLE_CLOSES, EVENT_ALLOC, "--fds, or give report --resource", false },
	[MEASURE_POSSIBLY_LOST] = { "possibly-lost", "bytes possibly lost", UNIT_BYTES,
		0, MEASURE_POSSIBLY_LOST, EVENT_SCAN, "--reachability", false },
	[MEASURE_DURATION] = { "duration", "duration", UNIT_NANOSECONDS,
		0, MEASURE_DURATION, EVENT_TRACEPOINT, "-e PATTERN", false },
};

#define COUNTING(measure, name, title, noun) \
	[MEASURE_##measure] = { name, title, UNIT_COUNT, noun, MEASURE_##measure, EVENT_ALLOC, 0, false }

static const struct measure resource_measures[MEASURE_COUNT] = {
	COUNTING(ALLOCATIONS, "allocations", "opens", "open"),
	COUNTING(BYTES, "bytes", "opens", "open"),
	COUNTING(PEAK, "peak", "resources open at the peak", "resource"),
	COUNTING(LEAKS, "leaks", "resources never closed", "resource"),
	COUNTING(TEMPORARY, "temporary", "temporary resources", "resource"),
	COUNTING(LIVE, "live", "resources still open", "resource"),
	COUNTING(GROWTH, "growth", "growth in resources an hour", 0),
};
/* clang-format on */

const char *unit_name(enum unit unit)
{
	return unit == UNIT_BYTES ? "bytes" : unit == UNIT_NANOSECONDS ? "nanoseconds" : "count";
}

const struct measure *measure_of_resources(enum quantity measure)
{
	return resource_measures[measure].name ? &resource_measures[measure] : &measures[measure];
}
