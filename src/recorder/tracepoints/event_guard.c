/* SPDX-License-Identifier: MIT */
/*
 * There are two main hazards. First, lttng-ust reaches its thread-local variables through the
 * loader, which calls malloc and free on a thread's first access, and after a library was loaded or
 * unloaded. Second, in a forked child, lttng-ust has the parent's buffers until it has registered
 * again.
 */
#include "recorder/tracepoints/event_guard.h"

#include <lttng/urcu/urcu-ust.h>
#include <lttng/ust-callstack.h>
#include <string.h>

#include "common/base/string.h"
#include "recorder/output/output.h"
#include "recorder/ust/lttng.h"
#include "stack/modules/loaded_module.h"

enum {
	FRAMES_LOOKED_AT = 24,
	FRAMES_UNDER_TRACER_LOCK = 12,
};

THREAD_LOCAL uint64_t loader_state_at_event;
THREAD_LOCAL bool is_thread_prepared;

void event_guard_init(void)
{
	permanent_modules_init();
	loader_counts_init();
}

/*
 * Whether the loader was entered from outside libc. That happens only to bind a symbol, or to reach
 * a thread-local variable through __tls_get_addr or a TLS descriptor's function.
 */
static NOINLINE bool is_loader_called_directly(void)
{
	uintptr_t frames[FRAMES_LOOKED_AT];
	const size_t count = lttng_ust_callstack_capture(frames, ARRAY_SIZE(frames), NULL);
	bool has_passed_loader = false;

	for (size_t i = 0; i < count; i++) {
		const void *frame = (const void *) frames[i];

		if (dynamic_module_holds(&known_modules.loader, frame))
			has_passed_loader = true;
		else if (has_passed_loader)
			return !dynamic_module_holds(&known_modules.libc, frame) &&
			       !is_libpthread_code(frame);
	}
	return false;
}

static NOINLINE bool is_called_from_tracer(void)
{
	uintptr_t frames[FRAMES_LOOKED_AT];
	size_t count = lttng_ust_callstack_capture(frames, ARRAY_SIZE(frames), NULL);

	while (count--) {
		if (is_tracer_code((const void *) frames[count]))
			return true;
	}
	return false;
}

static bool admits_in_child(void)
{
	static int announced_pid;

	if (lttng_child_state == CHILD_IS_TOLD_BY_OTHERS && !is_called_from_tracer()) {
		lttng_child_state = CHILD_IS_SETTLED;
		output_settle_child();
	} else if (lttng_child_state == CHILD_IS_IN_HANDLERS) {
		recording_link_report(OBSTACLE_FORK_HANDLER);
	} else if (lttng_child_state == CHILD_IS_STRANDED) {
		recording_link_report(OBSTACLE_FORK_UNSEEN);
		if (recording_link.is_by_hand && announced_pid != recording_link.pid)
			lttng.provider->announce_stranded();
		announced_pid = recording_link.pid;
	}
	return lttng_child_state == CHILD_IS_SETTLED;
}

static bool admits_thread(void)
{
	if (is_thread_prepared || lttng_fork_run_between(output_prepare_thread))
		return true;
	recording_link_report(OBSTACLE_FORK_HANDLER);
	return false;
}

/*
 * An event in the middle of the loader's work on thread-local variables would re-enter that work.
 */
bool event_guard_admits_slowly(const void *caller)
{
	return admits_in_child() &&
	       !(dynamic_module_holds(&known_modules.loader, caller) &&
		 (own_events_inside > 1 || is_loader_called_directly())) &&
	       admits_thread();
}

static bool may_hold_allocators_lock(uintptr_t address)
{
	struct loaded_module module;

	return dynamic_module_holds(&known_modules.libc, (void *) address) ||
	       dynamic_module_holds(&known_modules.loader, (void *) address) ||
	       (module_find(address, &module) && strstr(string_base_name(module.path), "alloc"));
}

/*
 * If we were loaded with the program, each thread has its thread-local variables from its start, so
 * an event does not allocate.
 */
bool event_guard_admits_mapping(const void *caller)
{
	if (!recording_link.is_late || loader_state_at_event ||
	    !may_hold_allocators_lock((uintptr_t) caller))
		return true;
	recording_link_report(OBSTACLE_UNSAFE_MAPPING);
	return false;
}

/*
 * lttng-ust blocks signals while it holds the lock that a thread's first event takes, but it cannot
 * block the signal of CPU samples. So a blocked SIGUSR1 suggests that the lock may be held.
 */
bool output_may_interrupt(const ucontext_t *context)
{
	const bool may_allocate = loader_state_at_event != (loader_state() << 1 | 1);
	const bool may_hold_lock = sigismember(&context->uc_sigmask, SIGUSR1);
	uintptr_t frames[FRAMES_UNDER_TRACER_LOCK];
	size_t count;

	if (lttng_child_state == CHILD_IS_IN_HANDLERS || lttng_child_state == CHILD_IS_REGISTERING)
		return false;
	if (!may_allocate && !may_hold_lock)
		return true;
	count = lttng_ust_callstack_capture_context(context, frames, ARRAY_SIZE(frames), NULL);
	if (may_allocate && (!count || may_hold_allocators_lock(frames[0])))
		return false;
	while (may_hold_lock && count--) {
		if (dynamic_module_holds(&known_modules.ust_common, (void *) frames[count]))
			return false;
	}
	return true;
}

void output_prepare_thread(void)
{
	if (write_gate_is_stopped() || lttng_child_state != CHILD_IS_SETTLED)
		return;
	lttng_ust_urcu_read_lock();
	lttng_ust_urcu_read_unlock();
	is_thread_prepared = true;
	if (!recording_link.is_late)
		event_guard_note_event();
}
