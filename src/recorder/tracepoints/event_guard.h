/* SPDX-License-Identifier: MIT */
/*
 * Keeps our hooks from firing a tracepoint where lttng-ust would deadlock, recurse or write to the
 * wrong buffers. event_guard.c lists those cases. The hooks fire every tracepoint through FIRE.
 */
#ifndef RECORDER_TRACEPOINTS_EVENT_GUARD_H
#define RECORDER_TRACEPOINTS_EVENT_GUARD_H

#include <errno.h>

#include "recorder/output/write_gate.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/ust/lttng_fork.h"
#include "recorder/ust/lttng_stall.h"
#include "stack/modules/loader_counts.h"

/* loader_state() << 1 | 1 at this thread's last event, or 0 before its first event. */
extern HIDDEN THREAD_LOCAL uint64_t loader_state_at_event;

/* Whether the thread has registered with lttng-ust's RCU. After that, its events take no lock. */
extern HIDDEN THREAD_LOCAL bool is_thread_prepared;

void event_guard_init(void);

bool event_guard_admits_slowly(const void *caller);

/* Whether a tracepoint is safe here. The thread must have passed the write gate. */
static ALWAYS_INLINE bool event_guard_admits(const void *caller)
{
	return likely(lttng_child_state == CHILD_IS_SETTLED && is_thread_prepared &&
		      !dynamic_module_holds(&known_modules.loader, caller)) ||
	       event_guard_admits_slowly(caller);
}

/* Whether a mapping event is safe. The caller may be an allocator that holds its own lock. */
bool event_guard_admits_mapping(const void *caller);

static ALWAYS_INLINE void event_guard_note_event(void)
{
	loader_state_at_event = loader_state() << 1 | 1;
}

/* Fires a tracepoint whose stack begins at caller. Preserves errno. */
#define FIRE(caller, provider, name, ...) \
	do { \
		if (lttng_ust_tracepoint_enabled(provider, name) && write_gate_enter()) { \
			int saved_errno_ = errno; \
\
			if (event_guard_admits(caller)) { \
				lttng_stall_begin_event(); \
				lttng_ust_do_tracepoint(provider, name, __VA_ARGS__, caller); \
				lttng_stall_end_event_if_quick(); \
				event_guard_note_event(); \
			} \
			errno = saved_errno_; \
			write_gate_leave(); \
		} \
	} while (0)

#endif
