/* SPDX-License-Identifier: MIT */
/*
 * Says again which sampled blocks are live, so that a part of a trace answers for the whole heap.
 * The packer does that for the pool. With tracepoints, the next thread that allocates does it.
 */
#ifndef RECORDER_HOOKS_HEAP_RESTATEMENT_H
#define RECORDER_HOOKS_HEAP_RESTATEMENT_H

#include "recorder/hooks/heap/sample_set.h"
#include "recorder/link/recording_link.h"

extern HIDDEN struct restatement {
	uint32_t answered; /* the state's count of parts, when we last looked */
	uint32_t interval;
	bool began_late;
} restatement;

static ALWAYS_INLINE bool restatement_is_asked(void)
{
	const struct shared_state *state = load_relaxed(&recording_link.state);

	return state && load_relaxed(&state->restatement) != load_relaxed(&restatement.answered);
}

/* Begins an era. is_late says that the heap has blocks that could not be sampled. */
void restatement_start(uint32_t interval, bool is_late);

/* For a thread that has passed the gate. A child begins an era here. */
uint32_t restatement_generation(void);

/* For when nothing can be written. */
void restatement_mark_answered(void);

/* Each output defines the rest. This is called once, before the first sample. */
void restatement_prepare(void);

/* The first one of an era has no blocks, and tells a reader that sampling has begun. */
void restatement_write_if_due(void *caller);

/* Writes a sample's own event, and sets its stack. Returns false if a filter has left it out. */
bool restatement_write_allocation(uintptr_t block, struct sample *sample, void *caller);

/* Changes as a restatement begins. */
uint64_t restatement_round(void);

/* For the owner of a block that a restatement may have passed over. */
void restatement_write_one(uintptr_t block, const struct sample *sample, void *caller);

#endif
