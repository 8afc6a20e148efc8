/* SPDX-License-Identifier: MIT */
#include "tool/analyse/caveats/caveats.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static void add_diagnosis(caveat_list *caveats, const struct diagnosis *diagnosis, enum doubt doubt)
{
	caveats_add(caveats, diagnosis->code, doubt, "%c%s. %s",
		    toupper((unsigned char) *diagnosis->cause), diagnosis->cause + 1,
		    diagnosis->cure);
}

void caveats_add_fault(caveat_list *caveats, enum session_fault fault, enum doubt doubt)
{
	struct diagnosis diagnosis = diagnose_session_fault(fault);

	add_diagnosis(caveats, &diagnosis, doubt);
	diagnosis_deinit(&diagnosis);
}

void caveats_of_health(caveat_list *caveats, const struct trace_health *health, enum doubt doubt)
{
	diagnosis_list diagnoses = diagnose_health(health);

	vector_for_each(diagnosis, &diagnoses)
		add_diagnosis(caveats, diagnosis,
			      doubt && diagnosis->spares_recorded_processes ? DOUBT_MAY_BE_HIGHER
									    : doubt);
	diagnoses_deinit(&diagnoses);
	vector_for_each(remark, &health->remarks)
		caveats_add(caveats, remark->code, DOUBT_NONE, "While it was recorded, %s. %s",
			    remark->cause, remark->advice);
	if (health->is_snapshot)
		caveats_add(
			caveats, "snapshot", health->lacks_beginning ? doubt : DOUBT_NONE,
			"This is a snapshot: it holds only the last events, and a 'leak' is a block that was live when it was taken.");
	else if (health->lacks_beginning)
		caveats_add(
			caveats, "partial", doubt,
			"The beginning of the trace was overwritten, cleared or rotated away. For a rotated session, give the directory that holds all its chunks.");
}

/* Whether the restated samples make up for what came before the trace. */
static bool is_restated_for(const struct selector *selector, enum quantity measure)
{
	bool has_any = false;

	if (!measure_is(measure, IS_RESTATED) || selector->selection->resource_open ||
	    selector->selection->wants_descriptors)
		return false;
	vector_for_each(each, &selector->trace->processes.processes) {
		const struct process *process = *each;

		if (!process->has_samples || process->ended_in_exec)
			continue;
		/* What was freed before the restatement is not in it. */
		if (!process->restated_time || process->restated_time > selector->end)
			return false;
		has_any = true;
	}
	return has_any;
}

/* A process that has crashed never says that it ended. */
static bool may_have_crashed(const struct selector *selector)
{
	const struct trace_info *trace = selector->trace;

	vector_for_each(process, &trace->processes.processes) {
		if (trace->health.has_crash && !(*process)->end_time &&
		    !(*process)->ended_in_exec && selector_takes_process(selector, *process))
			return true;
	}
	return false;
}

/* Other measures are sums over the time that was recorded, and so are right for it. */
static void check_coverage(caveat_list *caveats, const struct selector *selector,
			   enum quantity measure)
{
	const struct trace_info *trace = selector->trace;
	const struct trace_health *health = &trace->health;
	bool is_about_end = measure_is(measure, NEEDS_END);
	bool is_about_start = measure_is(measure, NEEDS_START) &&
			      !selector->selection->opening_event &&
			      !selector->selection->begin.origin;
	bool is_restated = is_restated_for(selector, measure);
	enum doubt of_late_start = is_about_start ? DOUBT_MAY_BE_HIGHER : DOUBT_NONE;
	bool began_late = !is_restated && trace->began_late && !health->lacks_beginning &&
			  !health->is_snapshot;

	vector_for_each(process, &trace->processes.processes)
		began_late |= (*process)->was_sampled_late;
	if (measure_is(measure, NEEDS_WHOLE_HISTORY))
		of_late_start = DOUBT_EITHER_WAY;
	if (began_late)
		caveats_add(
			caveats, "began-late", of_late_start, "%s",
			trace_is_made_by_record(health)
				? "record attached to a running program, so what that had allocated or opened before is not in the trace. Say where to begin with --begin or --between, or record the program from its start."
				: "The recording began after the program had started, so earlier allocations, leaks and calls are missing. Start the session first, or say where to begin with --begin or --between.");
	if (is_about_end && may_have_crashed(selector))
		caveats_add(
			caveats, "crashed", DOUBT_EITHER_WAY,
			"A process crashed, so a 'leak' may be a block that it was still using, and what it had yet to do is missing. Mend the crash and record again, or choose the other processes with --pid.");
	if (trace->unended_processes && !health->is_snapshot && !health->is_being_recorded &&
	    !health->was_abandoned)
		caveats_add(
			caveats, "ended-early", is_about_end ? DOUBT_EITHER_WAY : DOUBT_NONE,
			"The trace does not show the end of %u process%s, so a 'leak' may be a block that was still in use. Stop the session after the program has exited. If it calls _exit, as shells do, or is killed, use 'lttng-callstack record'. If it is not meant to end, use --by growth.",
			trace->unended_processes, trace->unended_processes > 1 ? "es" : "");
}

static void check_contexts(caveat_list *caveats, const struct trace_info *trace,
			   enum doubt of_names, enum doubt of_processes, enum doubt of_threads)
{
	if (!trace->program_event_count) {
		caveats_add_fault(caveats, FAULT_NO_EVENTS, DOUBT_MAY_BE_HIGHER);
		return;
	}
	if (!trace->has_stack_context)
		caveats_add_fault(caveats,
				  trace->health.is_of_ros2 ? FAULT_NO_CONTEXT_IN_ROS2
							   : FAULT_NO_CONTEXT,
				  of_names);
	else if (trace->provider_error)
		caveats_add_fault(caveats, FAULT_BAD_CONTEXT, of_names);
	else if (trace->empty_values && !trace->stack_values)
		caveats_add_fault(caveats, FAULT_NO_PROVIDER, of_names);
	else if (!trace->has_modules && trace->stacks->has_homeless_frames)
		caveats_add_fault(caveats, FAULT_NO_MODULES, of_names);
	if (trace->mixes_processes)
		caveats_add_fault(caveats,
				  trace->lacks_pid ? FAULT_MIXED_PROCESSES : FAULT_UNSEEN_FORK,
				  of_processes);
	else if (trace->lacks_pid)
		caveats_add_fault(caveats, FAULT_NO_PID, DOUBT_NONE);
	if (trace->lacks_tid && of_threads)
		caveats_add_fault(caveats, FAULT_NO_TID, of_threads);
}

static void check_stacks(caveat_list *caveats, const int64_t *events_by_root)
{
	if (events_by_root[ROOT_CUT])
		caveats_add(
			caveats, "cut-stacks", DOUBT_NONE,
			"%" PRId64
			" stacks were cut at the depth limit. Record with a larger --depth to see their outer frames.",
			events_by_root[ROOT_CUT]);
	if (events_by_root[ROOT_UNSURE])
		caveats_add(
			caveats, "incomplete-stacks", DOUBT_NONE,
			"%" PRId64
			" stacks could not be followed to their end with certainty. 'lttng-callstack doctor TRACE' names code without unwind tables.",
			events_by_root[ROOT_UNSURE]);
	if (events_by_root[ROOT_UNKNOWN_ID])
		caveats_add(
			caveats, "unknown-stacks", DOUBT_NONE,
			"%" PRId64
			" stacks are unknown, because this part of the trace does not define their ids. For snapshots, record with --stacks user.",
			events_by_root[ROOT_UNKNOWN_ID]);
	if (events_by_root[ROOT_MALFORMED])
		caveats_add(
			caveats, "malformed-stacks", DOUBT_NONE,
			"%" PRId64
			" stacks are malformed and were left out, though their events count. Check that the provider and this tool are of the same version.",
			events_by_root[ROOT_MALFORMED]);
}

void caveats_of_trace(caveat_list *caveats, const struct selector *selector,
		      const int64_t *events_by_root, enum quantity measure)
{
	const struct selection *selection = selector->selection;
	bool only_grows = measure_is(measure, ONLY_GROWS) && !selection->opening_event;
	bool needs_threads = selection->opening_event || selection_picks_threads(selection) ||
			     measure_is(measure, NEEDS_THREADS);
	bool needs_names = selection->focus.count || selection->ignore.count;
	struct trace_health health = selector->trace->health;

	if (health.lacks_beginning && is_restated_for(selector, measure)) {
		health.lacks_beginning = health.is_snapshot = false;
		caveats_add(
			caveats, "restated", DOUBT_NONE,
			"This is a part of a recording, in which each process has restated its live samples. One that allocated nothing meanwhile is missing.");
	}
	caveats_of_health(caveats, &health, only_grows ? DOUBT_MAY_BE_HIGHER : DOUBT_EITHER_WAY);
	check_coverage(caveats, selector, measure);
	if (selector->trace->has_newer_format)
		caveats_add(
			caveats, "newer-format", DOUBT_EITHER_WAY,
			"A newer provider wrote this trace, and parts may be misread. Upgrade lttng-callstack.");
	check_contexts(caveats, selector->trace, needs_names ? DOUBT_EITHER_WAY : DOUBT_NONE,
		       only_grows ? DOUBT_NONE : DOUBT_EITHER_WAY,
		       needs_threads ? DOUBT_EITHER_WAY : DOUBT_NONE);
	check_stacks(caveats, events_by_root);
	caveats_of_selection(caveats, selector);
}

void caveats_of_sums(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct measure *about = measures[measure];

	caveats_of_trace(caveats, &sums->profile->selector, sums->events_by_root, measure);
	caveats_of_unjudged_stacks(caveats, sums, measure);
	caveats_of_stretches(caveats, sums, measure);
	if (!profile_can_measure(sums->profile, measure))
		caveats_add(caveats, "not-recorded", DOUBT_EITHER_WAY,
			    "The trace has no events for the measure '%s'. Record with %s.",
			    about->name, about->record_with);
	else if (about->check)
		about->check(caveats, sums, measure);
	for_each_analyser(analyser, sums->profile) {
		if ((*analyser)->check)
			(*analyser)->check(caveats, sums, measure);
	}
}
