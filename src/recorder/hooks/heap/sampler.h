/* SPDX-License-Identifier: MIT */
/*
 * Picks allocations at random, one for each interval of bytes on average, and records those and
 * their frees. A block counts as a byte more than its size, so that an empty one can be picked too.
 */
#ifndef RECORDER_HOOKS_HEAP_SAMPLER_H
#define RECORDER_HOOKS_HEAP_SAMPLER_H

#include "protocol/events/heap_call.h"
#include "recorder/hooks/heap/restatement.h"

/* All zeroes is that of a thread that has drawn no gap yet. */
struct thread_sampler {
	uint64_t bytes_left;
	uintptr_t last_block;	  /* if it was sampled, and the thread has freed nothing since */
	uint64_t left_after_last; /* shows whether it has allocated since */
	uint32_t interval;	  /* that the gap was drawn with */
	uint32_t start;		  /* sampler_starts at that time */
};

extern HIDDEN THREAD_LOCAL struct thread_sampler thread_sampler;
extern HIDDEN uint32_t sampler_starts;

/* Forgets any earlier recording's blocks. is_late says that the program has allocated already. */
void sampler_start(uint64_t interval, bool is_late);

/* For a session by hand: what the environment asks for, or 0. */
uint64_t sampler_interval_of(char **environment);

/* Counts an allocation that is certainly no sample. Otherwise, give it to sampler_record. */
static ALWAYS_INLINE bool sampler_skips_allocation(uintptr_t size)
{
	if (unlikely(size >= thread_sampler.bytes_left ||
		     thread_sampler.start != load_relaxed(&sampler_starts) ||
		     restatement_is_asked()))
		return false;
	thread_sampler.bytes_left += ~(uint64_t) size;
	return true;
}

static ALWAYS_INLINE bool sampler_skips_free(uintptr_t block)
{
	if (unlikely(sample_set_may_hold(block)))
		return false;
	thread_sampler.last_block = 0;
	return true;
}

/* A block that the program is giving up. */
struct sampled_release {
	uintptr_t block; /* 0 if it was no sample */
	struct sample sample;
};

/* Call it before a free or a realloc, after which the address may be another thread's. */
void sampler_release(uintptr_t block, void *caller, struct sampled_release *ret);

/* For a realloc that failed, and so left the old block. */
void sampler_take_back(const struct sampled_release *release, void *caller);

/* Call it after any allocation. */
void sampler_record(const struct heap_call *call, void *caller);

#endif
