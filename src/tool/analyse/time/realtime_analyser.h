/* SPDX-License-Identifier: MIT */
/*
 * The analyser of --realtime and --faults. It counts each allocation, free, lock, wait, system call
 * and page fault as a violation of its kind.
 *
 * It checks those events against the kernel's counters, which each thread records just before each
 * of its tracepoints. The time between two such readings is an "interval". An interval lies wholly
 * inside a stretch or wholly outside, so what the counters have beyond the events belongs to that
 * stretch for certain. The counters also say where the stretch's time went.
 */
#ifndef TOOL_ANALYSE_TIME_REALTIME_ANALYSER_H
#define TOOL_ANALYSE_TIME_REALTIME_ANALYSER_H

#include "tool/analyse/core/sums.h"

enum violation_kind {
	VIOLATION_ALLOCATION,
	VIOLATION_FREE,
	VIOLATION_LOCK,
	VIOLATION_WAIT,
	VIOLATION_SYSTEM_CALL,
	VIOLATION_MINOR_FAULT,
	VIOLATION_MAJOR_FAULT,
	VIOLATION_KINDS
};

extern const char *const violation_names[VIOLATION_KINDS];

/* All are in nanoseconds. */
struct time_split {
	int64_t running, asleep, preempted;
	/* The counters do not cover this time, or cannot tell sleep from preemption. */
	int64_t undetermined;
};

/* What is known of one thread's current interval. */
struct counted_thread {
	int64_t start;	      /* 0 if the thread has no open account */
	int64_t checked_edge; /* the time of the tracepoint at its start, or 0 */
	int64_t waited;	      /* in the calls of --waits */
	bool has_violation;   /* selected or not */
	bool is_unaccounted;  /* a stretch began before the account did */
	bool has_ended;
};

struct realtime_state {
	VECTOR(struct counted_thread) threads; /* by number */
	VECTOR(uint32_t) typed_calls;	       /* a cache for call_as_typed, by name */
	uint32_t names[VIOLATION_KINDS];       /* in the strings, once they are needed */
	/* Of the selection. The sites of a stretch's profile have no kinds. */
	int64_t counts[VIOLATION_KINDS];
	int64_t unattributed_faults, unattributed_sleeps, late_faults;
	int64_t possible_faults, possible_sleeps; /* which may lie outside the selection */
	bool has_split;
	struct time_split split;
};

struct realtime_result {
	int64_t counts[VIOLATION_KINDS]; /* without those that are suppressed */
	int64_t suppressed;
	unsigned unchecked_threads;
};

extern const struct analyser realtime_analyser;

static inline struct realtime_state *realtime_state(const struct profile *profile)
{
	return profile->states[MEASURE_VIOLATIONS];
}

static inline struct realtime_result *realtime_result(const struct sums *sums)
{
	return sums->results[MEASURE_VIOLATIONS];
}

/*
 * For the profile of one stretch: splits its duration into parts that add up to it. Returns false
 * if the trace has no counters for the stretch.
 */
bool split_duration(const struct profile *profile, int64_t duration, struct time_split *ret);

void summarise_violations(const struct sums *sums, struct summary_writer *summary);
void describe_violations(const struct sums *sums, enum figure_place place,
			 struct figure_writer *figures);

#endif
