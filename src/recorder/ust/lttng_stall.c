/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng_stall.h"

#include <time.h>

#include "recorder/link/recording_link.h"

enum {
	/* A little under the real timeout, because LTTng waits in steps and our clock is coarse. */
	LEAST_TIMEOUT_MILLISECONDS = RECORDING_BLOCKING_MILLISECONDS * 9 / 10
};

/* When the thread began an event that was not written, in milliseconds, or 0. It is always odd. */
static THREAD_LOCAL uint32_t unwritten_since;
static THREAD_LOCAL bool is_suspicious;

static uint32_t milliseconds(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	return (uint32_t) (now.tv_sec * 1000 + now.tv_nsec / 1000000) | 1;
}

/*
 * If the previous event began a timeout ago and was never written, the thread counts as stalled.
 * That can be wrong: the event may have been too large, or the process stopped. The new event is
 * then written at once, which clears the count before record acts on it.
 */
void lttng_stall_begin_event(void)
{
	struct shared_state *state = recording_link_state();
	uint32_t now;

	if (!state || state->is_lossy)
		return;
	now = milliseconds();
	if (unlikely(unwritten_since) && now - unwritten_since >= LEAST_TIMEOUT_MILLISECONDS &&
	    !is_suspicious) {
		is_suspicious = true;
		__atomic_fetch_add(&state->stalled_threads, 1, __ATOMIC_RELAXED);
	}
	unwritten_since = now;
}

void lttng_stall_end_event(void)
{
	unwritten_since = 0;
	if (unlikely(is_suspicious)) {
		is_suspicious = false;
		__atomic_fetch_sub(&recording_link.state->stalled_threads, 1, __ATOMIC_RELAXED);
	}
}

void lttng_stall_end_event_if_quick(void)
{
	if (unwritten_since && milliseconds() - unwritten_since < LEAST_TIMEOUT_MILLISECONDS)
		lttng_stall_end_event();
}
