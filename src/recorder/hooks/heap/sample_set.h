/* SPDX-License-Identifier: MIT */
/*
 * The set of sampled blocks that are still live, as a hash table by address. It takes no lock, and
 * any thread or signal handler may use it at any time. Only the thread that owns a block adds or
 * removes it.
 */
#ifndef RECORDER_HOOKS_HEAP_SAMPLE_SET_H
#define RECORDER_HOOKS_HEAP_SAMPLE_SET_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

struct sample {
	uintptr_t size;
	uint64_t time;	 /* of the monotonic clock */
	uintptr_t stack; /* a stack number for the pool, or a struct stored_stack * */
	uint32_t interval;
	uint32_t generation; /* see restatement.h */
	int32_t tid;
};

/*
 * A counting Bloom filter of the addresses in the set, so that most frees need no lookup. A counter
 * that has reached 255 stays there.
 */
extern HIDDEN uint8_t sample_filter[UINT16_MAX + 1];

/* Neighbouring blocks share a cache line of the filter. */
static ALWAYS_INLINE uint8_t *sample_filter_count(uintptr_t block)
{
	return &sample_filter[(uint16_t) (block >> 4 ^ block >> 20)];
}

static ALWAYS_INLINE bool sample_set_may_hold(uintptr_t block)
{
	return load_relaxed(sample_filter_count(block));
}

/* Returns false if there is no memory. */
bool sample_set_add(uintptr_t block, const struct sample *sample);

/* Returns whether the block was in the set. */
bool sample_set_remove(uintptr_t block, struct sample *ret);
void sample_set_clear(void);

/*
 * A block that is freed during the visit may still be visited, even with parts of a later sample.
 */
void sample_set_visit(void (*visit)(uintptr_t block, const struct sample *sample));

#endif
