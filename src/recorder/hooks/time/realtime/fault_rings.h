/* SPDX-License-Identifier: MIT */
/*
 * Samples a thread's page faults with two perf events, one for minor faults and one for major ones.
 * Each writes the faulting instruction and address to a ring buffer.
 *
 * Where it can, each fault also sends the sample signal, whose handler takes the whole stack.
 * Elsewhere, as on PREEMPT_RT, the rings are read later, and a fault has only its innermost frame.
 * All but the last function are for the calling thread's own rings. All are async-signal-safe.
 */
#ifndef RECORDER_HOOKS_TIME_REALTIME_FAULT_RINGS_H
#define RECORDER_HOOKS_TIME_REALTIME_FAULT_RINGS_H

#include <ucontext.h>

#include "recorder/hooks/time/timed_threads.h"

/* Creates the perf events, or replaces them. If they are forbidden, the rings stay empty. */
void fault_rings_open(struct fault_rings *rings, bool sends_signals);
void fault_rings_close(struct fault_rings *rings);

static inline bool fault_rings_are_open(const struct fault_rings *rings)
{
	return load_relaxed(&rings->of[0].pages);
}

bool fault_rings_have_news(const struct fault_rings *rings);

/* Whether the perf events will soon have sent as many signals as they may. */
bool fault_rings_need_renewal(const struct fault_rings *rings);

/* Emits the new faults. context is that of the sample signal, or NULL outside its handler. */
void fault_rings_emit(struct fault_rings *rings, const ucontext_t *context);

/* Drops the new faults, which the tracer has caused. Returns them in the two counts. */
void fault_rings_skip(struct fault_rings *rings, uint64_t *counts);

/* Ends the perf events of another thread, which may be reading its rings at this moment. */
void fault_rings_abandon(struct fault_rings *rings);

#endif
