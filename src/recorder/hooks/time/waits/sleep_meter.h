/* SPDX-License-Identifier: MIT */
/*
 * Measures from the kernel's counters how long a thread has slept. The count of voluntary context
 * switches shows whether it has slept at all. The duration is the elapsed time, minus the thread's
 * CPU time, minus the time for which it was preempted. These functions are async-signal-safe.
 */
#ifndef RECORDER_HOOKS_TIME_WAITS_SLEEP_METER_H
#define RECORDER_HOOKS_TIME_WAITS_SLEEP_METER_H

#include <stdbool.h>
#include <stdint.h>

/* Times are in nanoseconds. A tid of 0 stands for the calling thread. */
struct sleep_meter {
	uint64_t checked; /* when the counters were last read */
	uint64_t voluntary_switches, forced_switches;
	/*
	 * The monotonic clock and the thread's CPU clock at one moment. From that moment until the
	 * last check, the thread ran without a context switch.
	 */
	uint64_t base_time, base_cpu_time;
	/* An upper bound on the thread's total time in the run queue, up to the last check. */
	uint64_t most_delay;
	uint64_t excused; /* time in the tracer's own calls since the last check */
};

struct found_sleep {
	uint64_t since; /* the time of the previous check */
	uint64_t duration, switches;
};

/* Pass most_delay if it is known. With 0 it is read from /proc, which briefly opens a file. */
void sleep_meter_start(struct sleep_meter *meter, int tid, uint64_t now, uint64_t most_delay);

/*
 * Whether the calling thread has had no context switch since the last check. If so, that check
 * counts as made now.
 */
bool sleep_meter_is_unchanged(struct sleep_meter *meter, uint64_t now);

/*
 * Finds how long the thread has slept since the last check. A duration below the threshold counts
 * as 0, and an uncertain one errs on the high side. Returns false if the thread has ended.
 */
bool sleep_meter_check(struct sleep_meter *meter, int tid, uint64_t now, uint64_t threshold,
		       struct found_sleep *ret);

/*
 * Checks after a timed call that began just after the last check. Returns whether the call slept.
 */
bool sleep_meter_pass_call(struct sleep_meter *meter, uint64_t now);

/* Whether the thread is one of lttng-ust's listener threads, judging by its name. */
bool thread_is_lttngs(int tid);

#endif
