/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/heap/restatement.h"

struct restatement restatement;

static uint32_t generation;
static int generation_pid;

void restatement_start(uint32_t interval, bool is_late)
{
	restatement.interval = interval;
	restatement.began_late = is_late;
	store_relaxed(&generation_pid, recording_link.pid);
	__atomic_add_fetch(&generation, 1, __ATOMIC_RELAXED);
}

uint32_t restatement_generation(void)
{
	if (unlikely(load_relaxed(&generation_pid) != recording_link.pid) &&
	    __atomic_exchange_n(&generation_pid, recording_link.pid, __ATOMIC_RELAXED) !=
		    recording_link.pid) {
		restatement.began_late = false;
		return __atomic_add_fetch(&generation, 1, __ATOMIC_RELAXED);
	}
	return load_relaxed(&generation);
}

void restatement_mark_answered(void)
{
	const struct shared_state *state = load_relaxed(&recording_link.state);

	if (state)
		store_relaxed(&restatement.answered, load_relaxed(&state->restatement));
}
