/* SPDX-License-Identifier: MIT */
/*
 * Finds the threads that run in step with the kernel's timer tick. Samples by the tick then always
 * fall at the same few points of such a thread's cycle. Each probe gives the phase, between two
 * ticks, at which a thread reached one place in its code. If the thread is independent of the tick,
 * all phases are equally likely.
 */
#ifndef TOOL_ANALYSE_TIME_LOCK_STEP_H
#define TOOL_ANALYSE_TIME_LOCK_STEP_H

#include "tool/model/event.h"
#include "tool/model/process.h"

enum {
	/* A loop is still detected if it returns to the same phase only after this many turns. */
	PHASE_HARMONICS = 16
};

struct probed_place {
	uint32_t thread, count;
	float cosines[PHASE_HARMONICS], sines[PHASE_HARMONICS]; /* summed */
};

struct probed_thread {
	uint64_t probes;
	int64_t time_by_tick; /* the CPU time of its samples by the tick, if it is selected */
};

/* A zeroed struct is ready for use. */
struct lock_step {
	VECTOR(struct probed_place) places;
	struct hash_map places_by_key;	      /* index + 1 */
	VECTOR(struct probed_thread) threads; /* by number */
};

void lock_step_deinit(struct lock_step *finder);
void lock_step_add_probe(struct lock_step *finder, const struct event *probe);
void lock_step_add_sample(struct lock_step *finder, const struct event *sample);

/* Returns how much CPU time was sampled in threads that run in step with the tick. */
int64_t lock_step_time(const struct lock_step *finder);

#endif
