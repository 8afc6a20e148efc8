/* SPDX-License-Identifier: MIT */
/* Implements the process functions of output.h for the preload library, through the provider. */
#include <dlfcn.h>

#include "recorder/output/output.h"
#include "recorder/tracepoints/event_guard.h"
#include "recorder/tracepoints/late_exit.h"
#include "recorder/tracepoints/tracepoint_probes.h"
#include "recorder/ust/lttng.h"

const bool output_fires_tracepoints = true;

/*
 * If a writer is killed in the middle of an event, LTTng silently withholds the events around it.
 */
static struct advance_note killed_writer;

void output_start(void (*when_ready)(void))
{
	event_guard_init();
	if (!when_ready)
		return;
	late_exit_postpone_destructors();
	after_probes = when_ready;
	/* This runs our constructors, unless the loader is already running them. */
	dlopen(known_modules.own.loaded.path, RTLD_LAZY | RTLD_NOLOAD);
}

/* Under record, no other session matters, and record's session exists from the start. */
static bool announce(bool is_new)
{
	struct shared_state *state = recording_link_state();

	if (!lttng.provider || lttng_child_state != CHILD_IS_SETTLED ||
	    !lttng.provider->announce(is_new, state && !recording_link.is_attached))
		return false;
	if (state)
		store_relaxed(&state->has_processes, true);
	recording_link_foresee(&killed_writer, OBSTACLE_KILLED_WRITER);
	return true;
}

bool output_begin_process(void)
{
	if (lttng.provider && recording_link.is_attached)
		lttng.provider->begin_late();
	/* If the process was already writing to sessions by hand, it is no new instance to them. */
	return announce(!(recording_link.is_by_hand && recording_link.is_attached));
}

/* lttng-ust aborts the child if the program has closed its descriptors with direct system calls. */
void output_begin_child(void)
{
	recording_link_foresee(&killed_writer, OBSTACLE_KILLED_WRITER);
}

void output_settle_child(void)
{
	if (!announce(true))
		recording_link_report(OBSTACLE_NO_SESSION);
}

void output_end_process(enum process_ending ending)
{
	if (lttng.provider && lttng_child_state == CHILD_IS_SETTLED && !recording_is_over())
		lttng.provider->end(ending);
	/* A signal handler may end the process in the middle of this thread's own event. */
	if (!own_events_inside)
		recording_link_retract(&killed_writer);
}

void output_resume_process(void)
{
	announce(false);
}

/* lttng-ust's destructors wait for every event that is under way, and take its locks. */
void output_finish(void)
{
	if (own_events_inside || lttng_child_state == CHILD_IS_STRANDED)
		return;
	/*
	 * What those destructors free is not the program's memory, so this thread stops recording.
	 */
	holds_gate = false;
	recording_link_foresee(&killed_writer, OBSTACLE_KILLED_WRITER);
	late_exit_run_destructors();
	recording_link_retract(&killed_writer);
}

/* These two do nothing here, because the provider takes the stacks and handles both itself. */
void output_forget_code(void)
{
}

void output_visit_memory(void (*visit)(uintptr_t start, size_t size))
{
	(void) visit;
}
