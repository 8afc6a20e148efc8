/* SPDX-License-Identifier: MIT */
/* Keeps our hooks from firing a tracepoint where lttng-ust could not take one. */
#ifndef RECORDER_TRACEPOINTS_EVENT_GUARD_H
#define RECORDER_TRACEPOINTS_EVENT_GUARD_H

#include <errno.h>

#include "recorder/output/write_gate.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/ust/lttng_fork.h"
#include "recorder/ust/lttng_stall.h"
#include "stack/modules/loader_counts.h"

/* The loader's state at this thread's last event, with the low bit set; 0 before the first. */
extern HIDDEN THREAD_LOCAL uint64_t loader_state_at_event;

/* Whether lttng-ust knows this thread, so that its events take no lock. */
extern HIDDEN THREAD_LOCAL bool is_thread_prepared;

void event_guard_init(void);

bool event_guard_admits_slowly(const void *caller);

/* For a thread that has passed the gate. caller is the hook's. */
static ALWAYS_INLINE bool event_guard_admits(const void *caller)
{
	return likely(lttng_child_state == CHILD_IS_SETTLED && is_thread_prepared &&
		      !dynamic_module_holds(&known_modules.loader, caller)) ||
	       event_guard_admits_slowly(caller);
}

/* Whether an event may be fired from an allocator's own code, which may hold its lock. */
bool event_guard_admits_mapping(const void *caller);

static ALWAYS_INLINE void event_guard_note_event(void)
{
	loader_state_at_event = loader_state() << 1 | 1;
}

/* Fires a tracepoint whose stack begins at caller, and leaves errno as it was. */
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
