/* SPDX-License-Identifier: MIT */
/*
 * Finds the threads that keep step with the kernel's tick, whose samples by the tick then fall at
 * the same few points of their cycle. The evidence is when, between two ticks, a thread comes to
 * one place in its code. If the two are independent, every phase is as likely as any other.
 */
#ifndef TOOL_ANALYSE_TIME_LOCK_STEP_H
#define TOOL_ANALYSE_TIME_LOCK_STEP_H

#include "tool/model/event.h"
#include "tool/model/process.h"

enum {
	/* A cycle that comes back to one phase after this many turns is still found. */
	PHASE_HARMONICS = 16
};

struct probed_place {
	uint32_t thread, count;
	float cosines[PHASE_HARMONICS], sines[PHASE_HARMONICS]; /* summed */
};

struct probed_thread {
	uint64_t probes;
	int64_t time_by_tick; /* of its samples, if the thread is selected */
};

/* All zeroes is an empty one. */
struct lock_step {
	VECTOR(struct probed_place) places;
	struct hash_map places_by_key;	      /* index + 1 */
	VECTOR(struct probed_thread) threads; /* by number */
};

void lock_step_deinit(struct lock_step *finder);
void lock_step_add_probe(struct lock_step *finder, const struct event *probe);
void lock_step_add_sample(struct lock_step *finder, const struct event *sample);

/* How much CPU time was sampled in such threads. */
int64_t lock_step_time(const struct lock_step *finder);

#endif
