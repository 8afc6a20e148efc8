/*
 * Says again which sampled blocks are live, so that a part of a trace answers for the whole heap.
 * We have no thread of our own, so the next one that allocates does it.
 */
#ifndef INPROC_HEAP_RESTATEMENT_H
#define INPROC_HEAP_RESTATEMENT_H

#include "inproc/heap/sample_set.h"
#include "inproc/ust/recording_link.h"

extern HIDDEN uint32_t restatement_answered;

static ALWAYS_INLINE bool restatement_is_asked(void)
{
	const struct recording_state *state = load_relaxed(&recording_link.state);

	return state && load_relaxed(&state->restatement) != load_relaxed(&restatement_answered);
}

/* Begins an era. is_late says that the heap has blocks that could not be sampled. */
void restatement_start(uint32_t interval, bool is_late);

/* For a thread that has passed the gate. A child begins an era here. */
uint32_t restatement_era(void);
void restatement_write_if_due(void *caller);

/* Makes one due. */
void restatement_ask(void);

/* For when nothing can be written. */
void restatement_mark_answered(void);

/* Changes as a restatement begins. */
uint64_t restatement_round(void);

/* For the owner of a block that a restatement may have passed over. */
void restatement_write_one(uintptr_t block, const struct sample *sample, void *caller);

#endif
