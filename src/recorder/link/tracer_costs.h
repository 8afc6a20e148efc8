/* SPDX-License-Identifier: MIT */
/*
 * Keeps the tracer's own page faults and sleeps from being charged to the program. With --faults,
 * each thread counts what the trace already explains, and only the rest of the kernel's counts is
 * emitted as unattributed. These functions are async-signal-safe.
 */
#ifndef RECORDER_LINK_TRACER_COSTS_H
#define RECORDER_LINK_TRACER_COSTS_H

#include "common/system/thread_usage.h"

/* The calling thread's explained counts, or NULL if its counters are not recorded. */
extern HIDDEN THREAD_LOCAL struct thread_usage *explained_usage;

/* Whether the tracer's new memory is faulted in as it is mapped, as --realtime requires. */
extern HIDDEN bool tracer_prefaults;

/* Explains all faults and sleeps of the calling thread since it read the counters `before`. */
void tracer_costs_excuse_since(const struct thread_usage *before);

/* Faults the range in without changing its contents. The faults count as the tracer's. */
void tracer_prefault(uintptr_t start, size_t size, bool for_writing);

/* Call this when the tracer has put the calling thread to sleep. */
static inline void tracer_costs_excuse_sleep(void)
{
	if (explained_usage)
		explained_usage->voluntary_switches++;
}

#endif
