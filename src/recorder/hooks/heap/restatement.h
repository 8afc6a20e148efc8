/* SPDX-License-Identifier: MIT */
/*
 * A restatement lists all sampled blocks that are still live. With it, one part of a trace, such as
 * a snapshot, is enough to report on the whole heap. For the pool, the packer writes restatements.
 * With tracepoints, the next thread that allocates writes them.
 *
 * A generation is one period of sampling in one process. A new generation begins when sampling
 * starts, and in a forked child. Samples from other generations are ignored.
 */
#ifndef RECORDER_HOOKS_HEAP_RESTATEMENT_H
#define RECORDER_HOOKS_HEAP_RESTATEMENT_H

#include "recorder/hooks/heap/sample_set.h"
#include "recorder/link/recording_link.h"

extern HIDDEN struct restatement {
	uint32_t answered; /* shared_state.restatement when we last handled it */
	uint32_t interval;
	bool began_late;
} restatement;

static ALWAYS_INLINE bool restatement_is_asked(void)
{
	const struct shared_state *state = load_relaxed(&recording_link.state);

	return state && load_relaxed(&state->restatement) != load_relaxed(&restatement.answered);
}

/* Begins a generation. is_late says that the heap already has blocks that could not be sampled. */
void restatement_start(uint32_t interval, bool is_late);

/*
 * Returns the current generation, and begins a new one in a forked child. The thread must have
 * passed the write gate.
 */
uint32_t restatement_generation(void);

/* Marks record's request as handled without writing anything. */
void restatement_mark_answered(void);

/*
 * Each implementation of output.h defines the functions from here on. This one is called once,
 * before the first sample.
 */
void restatement_prepare(void);

/*
 * The first restatement of a generation has no blocks. It shows a reader that sampling has begun.
 */
void restatement_write_if_due(void *caller);

/* Emits a sample's alloc event, and sets sample->stack. Returns false if a filter rejected it. */
bool restatement_write_allocation(uintptr_t block, struct sample *sample, void *caller);

/* Returns a counter that changes whenever a restatement begins. */
uint64_t restatement_round(void);

/* Emits one live event. A block's owner calls this if a restatement may have missed the block. */
void restatement_write_one(uintptr_t block, const struct sample *sample, void *caller);

#endif
