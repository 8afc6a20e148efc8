/* SPDX-License-Identifier: MIT */
/*
 * Tells from the kernel's counters for how long a thread has slept. The count of voluntary switches
 * says whether it has slept at all. The time is what has passed, less the thread's CPU time, and
 * less the time for which it was preempted. All of this is async-signal-safe.
 */
#ifndef RECORDER_HOOKS_TIME_WAITS_SLEEP_METER_H
#define RECORDER_HOOKS_TIME_WAITS_SLEEP_METER_H

#include <stdbool.h>
#include <stdint.h>

/* Times are in nanoseconds. A tid of 0 stands for the calling thread. */
struct sleep_meter {
	uint64_t checked; /* when the counters were last read */
	uint64_t voluntary_switches, forced_switches;
	/* The two clocks at one moment, from which until the last check the thread has run. */
	uint64_t base_time, base_cpu_time;
	uint64_t most_delay; /* how long it can have waited for a processor until the last check */
	uint64_t excused;    /* time in the tracer's own calls since then */
};

struct found_sleep {
	uint64_t since; /* the check before */
	uint64_t duration, switches;
};

/* most_delay is as in the structure, or 0 to ask the kernel, which opens a file for a moment. */
void sleep_meter_start(struct sleep_meter *meter, int tid, uint64_t now, uint64_t most_delay);

/* Whether the calling thread has the counts of the last check, which then counts as made now. */
bool sleep_meter_is_unchanged(struct sleep_meter *meter, uint64_t now);

/*
 * What the thread has slept since the last check. Less than the threshold counts as nothing. In
 * doubt the duration is too high. Returns false if the thread has ended.
 */
bool sleep_meter_check(struct sleep_meter *meter, int tid, uint64_t now, uint64_t threshold,
		       struct found_sleep *ret);

/* A check for a call that was timed from just after the last one. Returns whether it slept. */
bool sleep_meter_pass_call(struct sleep_meter *meter, uint64_t now);

/* Whether it is one of lttng-ust's listener threads, by its name. */
bool thread_is_lttngs(int tid);

#endif
