#include "tool/analysis/caveats.h"

#include <inttypes.h>
#include <string.h>

void caveats_deinit(caveat_list *caveats)
{
	vector_for_each(caveat, caveats)
		free(caveat->message);
	vector_deinit(caveats);
}

bool caveats_are_sure(const caveat_list *caveats)
{
	vector_for_each(caveat, caveats) {
		if (caveat->doubt)
			return false;
	}
	return true;
}

void caveats_of_health(caveat_list *caveats, const struct trace_health *health, enum doubt doubt)
{
	if (health->lost_events)
		caveats_add(
			caveats, "lost-events", doubt,
			"%" PRIu64
			" events were lost, so totals are too low and leaks may be false. Record without --lossy, or with larger buffers.",
			health->lost_events);
	if (health->lost_packets)
		caveats_add(
			caveats, "lost-packets", doubt,
			"%" PRIu64
			" packets of events were lost, so totals are too low and leaks may be false. Record in discard mode, with larger buffers.",
			health->lost_packets);
	vector_for_each(gap, &health->gaps)
		caveats_add(caveats, "incomplete", doubt, "Events are missing: %s. %s", gap->cause,
			    gap->cure);
	if (health->damaged_files)
		caveats_add(
			caveats, "damaged", doubt,
			"%u of the trace's files are cut short or damaged, and were read as far as they go. Copy the trace again once its session has stopped, or record again.",
			health->damaged_files);
	vector_for_each(file, &health->missing_files)
		caveats_add(
			caveats, "missing-file", doubt,
			"The trace's file %s is missing or shorter than it was recorded. Copy the whole folder again, or record again.",
			*file);
	if (health->is_being_recorded)
		caveats_add(
			caveats, "still-recording", doubt,
			"The recording is still running, so its latest events are missing. Wait until record has ended.");
	if (health->was_abandoned)
		caveats_add(
			caveats, "unfinished", doubt,
			"record was killed before it had finished the trace, so events may be missing. Record again, and let it end by itself or with Ctrl-C.");
	if (health->is_snapshot)
		caveats_add(
			caveats, "snapshot", health->lacks_beginning ? doubt : DOUBT_NONE,
			"This is a snapshot: it holds only the last events, and a 'leak' is a block that was live when it was taken.");
	else if (health->lacks_beginning)
		caveats_add(
			caveats, "partial", doubt,
			"The beginning of the trace was overwritten, cleared or rotated away. For a rotated session, give the folder that holds all its chunks.");
}

static void check_health(caveat_list *caveats, const struct recording *recording, enum doubt doubt)
{
	const struct trace_health *health = &recording->health;

	caveats_of_health(caveats, health, doubt);
	if (recording->began_late && !health->is_snapshot && !health->lacks_beginning)
		caveats_add(
			caveats, "began-late", DOUBT_NONE,
			"The recording began after the program had started, so earlier allocations and calls are missing.");
	if (recording->has_newer_format)
		caveats_add(
			caveats, "newer-format", DOUBT_EITHER_WAY,
			"A newer provider wrote this trace, and parts may be misread. Upgrade lttng-callstack.");
}

static void check_contexts(caveat_list *caveats, const struct recording *recording,
			   enum doubt of_names, enum doubt of_processes, enum doubt of_threads)
{
	if (!recording->program_event_count) {
		caveats_add(
			caveats, "no-events", DOUBT_MAY_BE_HIGHER,
			"The trace holds no events of the program's. 'lttng-callstack doctor TRACE' looks for the cause.");
		return;
	}
	if (!recording->has_stack_context)
		caveats_add(
			caveats, "no-context", of_names,
			"The trace has no callstacks. Use 'lttng-callstack record', or before starting the session run: lttng add-context -u -t '$app.callstack:user'");
	else if (recording->provider_error)
		caveats_add(caveats, "bad-context", of_names, "The context's name is not valid: %s",
			    recording->provider_error);
	else if (recording->empty_values && !recording->stack_values)
		caveats_add(
			caveats, "no-provider", of_names,
			"Every callstack is empty, because the provider was not loaded. Run the program with LD_PRELOAD=liblttng-ust-callstack.so.");
	else if (!recording->has_modules && recording->stacks->has_homeless_frames)
		caveats_add(
			caveats, "no-modules", of_names,
			"The trace does not say where modules were loaded, so addresses cannot be named. Next time run: lttng enable-event -u 'lttng_ust_callstack:*'");
	if (recording->lacks_pid)
		caveats_add(
			caveats, "no-vpid", recording->mixes_processes ? of_processes : DOUBT_NONE,
			"Events have no vpid, so they are all taken for one process%s. Next time run: lttng add-context -u -t vpid -t vtid",
			recording->mixes_processes ? ", though there were several" : "");
	else if (recording->mixes_processes)
		caveats_add(
			caveats, "unseen-fork", of_processes,
			"A child was recorded under its parent's pid, so their heaps are mixed up. Next time preload liblttng-ust-fork.so too.");
	if (recording->lacks_tid && of_threads)
		caveats_add(
			caveats, "no-vtid", of_threads,
			"Events have no vtid, so each process is taken for one thread. Next time run: lttng add-context -u -t vtid");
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

/* A selector that matches nothing is usually mistyped, and would make any limit hold. */
static void check_selection(caveat_list *caveats, const struct selector *selector)
{
	const struct selection *selection = selector->selection;
	const struct {
		bool is_met;
		const char *option, *value;
	} checks[] = {
		{ selector->saw_event || !selection->events.count, "--event", NULL },
		{ selector->saw_thread, "--pid or --tid", NULL },
		{ selector->saw_heap || !selection->heaps.count, "--heap", NULL },
		{ selector->saw_time, "--begin and --end", NULL },
		{ selector->saw_opening || !selection->opening_event, "--between",
		  selection->opening_event },
		{ selector->saw_closing || !selection->closing_event, "--between",
		  selection->closing_event },
	};

	if (!selector->has_begun)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		if (!checks[i].is_met)
			caveats_add(
				caveats, "no-match", DOUBT_EITHER_WAY,
				"No event matches %s%s%s. 'lttng-callstack view' shows what the trace holds.",
				checks[i].option, checks[i].value ? " " : "",
				checks[i].value ?: "");
	}
	/* That a function allocates nothing is an answer, so this one leaves a verdict alone. */
	if (selection->focus.count && !selector->saw_focus)
		caveats_add(
			caveats, "no-match", DOUBT_NONE,
			"No stack holds a function that matches --focus. A pattern matches a whole name; '*' stands for any text.");
}

void caveats_of_trace(caveat_list *caveats, const struct selector *selector,
		      const int64_t *events_by_root, enum quantity measure)
{
	const struct selection *selection = selector->selection;
	bool only_grows = measures[measure].only_grows && !selection->opening_event;
	bool needs_threads = selection->opening_event || selection->tids.count ||
			     measure == MEASURE_LOCK_WAIT || measure == MEASURE_TIME;
	bool needs_names = selection->focus.count || selection->ignore.count;

	check_health(caveats, selector->recording,
		     only_grows ? DOUBT_MAY_BE_HIGHER : DOUBT_EITHER_WAY);
	check_contexts(caveats, selector->recording, needs_names ? DOUBT_EITHER_WAY : DOUBT_NONE,
		       only_grows ? DOUBT_NONE : DOUBT_EITHER_WAY,
		       needs_threads ? DOUBT_EITHER_WAY : DOUBT_NONE);
	check_stacks(caveats, events_by_root);
	check_selection(caveats, selector);
}

void caveats_of_profile(caveat_list *caveats, const struct profile *profile, enum quantity measure)
{
	const struct recording *recording = profile->recording;
	const struct trace_health *health = &recording->health;
	const struct measure *about = &measures[measure];
	enum doubt of_frees =
		about->source == EVENT_ALLOC && !about->only_grows ? DOUBT_EITHER_WAY : DOUBT_NONE;

	caveats_of_trace(caveats, &profile->selector, profile->events_by_root, measure);
	if (!profile_can_measure(profile, measure))
		caveats_add(caveats, "not-recorded", DOUBT_EITHER_WAY,
			    "The trace has no events for the measure '%s'. Record with %s.",
			    about->name, about->record_with);
	if (profile->totals[MEASURE_ALLOCATIONS] && !recording_has(recording, EVENT_FREE))
		caveats_add(
			caveats, "no-frees", of_frees,
			"Frees were not recorded, so the peak and the leaks mean nothing. Next time run: lttng enable-event -u 'lttng_ust_libc:*'");
	else if (profile->missing_frees && !health->lost_events && !health->lost_packets &&
		 !health->damaged_files)
		caveats_add(
			caveats, "missing-frees", DOUBT_NONE,
			"%" PRIu64
			" addresses were allocated again with no free between, so some leaks may be false. Leave free and realloc unfiltered, and enable each event in one channel only.",
			profile->missing_frees);
	if (profile->may_miss_destructors)
		caveats_add(
			caveats, "late-frees", DOUBT_NONE,
			"LTTng's libc wrapper misses what a library's destructor frees at exit, so leaks from shared libraries may be false. 'lttng-callstack record' sees those frees.");
}
