/* SPDX-License-Identifier: MIT */
#include "provider/counters_context.h"

#include "common/system/thread_usage.h"

/* Only a context switch changes the delay, which is far dearer to read than the other counters. */
static uint64_t run_delay_after(uint32_t switches)
{
	static THREAD_LOCAL uint32_t known_switches = UINT32_MAX;
	static THREAD_LOCAL uint64_t delay;

	if (switches != known_switches) {
		delay = thread_run_delay(0);
		known_switches = switches;
	}
	return delay;
}

void counters_context_write(char *out)
{
	/* This comes first, so that it is as close as possible to the event's timestamp. */
	uint64_t counters[COUNTER_COUNT] = { cpu_clock_read(CLOCK_THREAD_CPUTIME_ID) };
	struct thread_usage usage = { 0 };

	thread_usage_read(&usage);
	counters[COUNTER_RUN_DELAY] =
		run_delay_after(usage.voluntary_switches + usage.forced_switches);
	counters[COUNTER_MINOR_FAULTS] = usage.faults[0];
	counters[COUNTER_MAJOR_FAULTS] = usage.faults[1];
	counters[COUNTER_SLEEPS] = usage.voluntary_switches;
	counters[COUNTER_PREEMPTIONS] = usage.forced_switches;
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		for (int digit = counter_digits(counter); digit--;)
			*out++ = "0123456789abcdef"[counters[counter] >> 4 * digit & 15];
		*out++ = counter + 1 < COUNTER_COUNT ? ' ' : '\0';
	}
}
