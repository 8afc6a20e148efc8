/* SPDX-License-Identifier: MIT */
/*
 * The heap sampler. It picks allocations at random, one for each interval bytes on average, and
 * records only those allocations and their frees. Each thread counts down a random gap of bytes,
 * and samples the allocation in which the gap ends. A block counts as one byte more than its size,
 * so that an empty block can be picked too.
 */
#ifndef RECORDER_HOOKS_HEAP_SAMPLER_H
#define RECORDER_HOOKS_HEAP_SAMPLER_H

#include "protocol/events/heap_call.h"
#include "recorder/hooks/heap/restatement.h"

/* All zeroes is the state of a thread that has not drawn a gap yet. */
struct thread_sampler {
	uint64_t bytes_left;
	/*
	 * These two detect temporary blocks. last_block is the thread's last sampled block, or 0 if
	 * the thread has freed anything since.
	 */
	uintptr_t last_block;
	uint64_t left_after_last; /* equals bytes_left until the thread allocates again */
	uint32_t interval;	  /* the interval with which the gap was drawn */
	uint32_t start;		  /* sampler_starts when the gap was drawn */
};

extern HIDDEN THREAD_LOCAL struct thread_sampler thread_sampler;
extern HIDDEN uint32_t sampler_starts;

/* Forgets any earlier recording's blocks. is_late says that the program has allocated already. */
void sampler_start(uint64_t interval, bool is_late);

/* For a session by hand: returns the interval in LTTNG_CALLSTACK_SAMPLE, or 0. */
uint64_t sampler_interval_of(char **environment);

/*
 * The fast path. If the allocation is certainly not a sample, this counts it and returns true.
 * Otherwise, pass the allocation to sampler_record.
 */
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

/* A block that the program is freeing or reallocating. */
struct sampled_release {
	uintptr_t block; /* 0 if the block was not sampled */
	struct sample sample;
};

/* Call this before a free or a realloc, after which another thread may get the address. */
void sampler_release(uintptr_t block, void *caller, struct sampled_release *ret);

/* Undoes sampler_release after a realloc that has failed, and so has left the old block live. */
void sampler_take_back(const struct sampled_release *release, void *caller);

/* Call this after an allocation. It counts the bytes, and records a sample if one is due. */
void sampler_record(const struct heap_call *call, void *caller);

#endif
