/* SPDX-License-Identifier: MIT */
#include "tool/record/run/recording_end.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/base/util/progress.h"
#include "tool/base/util/size.h"
#include "tool/read/files/streams.h"
#include "tool/read/files/trace_status.h"
#include "tool/record/coverage/remarks.h"
#include "tool/record/rescue/metadata_stand_in.h"
#include "tool/record/run/copy_perf_maps.h"
#include "tool/record/run/read_back.h"

/* Room for the status files, which say why a trace was cut. */
#define STATUS_FILES_SIZE (4 * KIBIBYTE)
/* All events have been written by then. After some errors, LTTng never closes the trace. */
#define CLOSING_MILLISECONDS 8000
#define LONGEST_DRAIN_PAUSE 50
/* A stuck daemon still writes a few bytes, to report on its buffers. */
#define LEAST_PROGRESS (4 * KIBIBYTE)
#define IDLE_CHECKS_UNTIL_FLUSH 40
#define IDLE_CHECKS_UNTIL_FAILURE (10 * 1000 / LONGEST_DRAIN_PAUSE)

/* Adds a gap whose message has been printed already. */
static void note_cut(struct live_recording *recording, const char *reason, const char *cure)
{
	recording->outcome.is_cut = true;
	trace_health_add_gap(&recording->outcome.health, reason, cure);
}

/* Polls, since LTTng's own wait sleeps 200 ms at a time. Returns false if LTTng is stuck. */
static bool await_drained(struct live_recording *recording, const struct session *session)
{
	const char *output = recording->output.place;
	uint64_t size = 0;
	int idle_checks = 0;

	for (int pause = 1; session_is_draining(session); pause += pause < LONGEST_DRAIN_PAUSE) {
		uint64_t before = size;

		size = output ? path_tree_size(output)
			      : daemon_bytes_written(&recording->user.daemon);
		progress_show(PROGRESS_AT_RIGHT_EDGE, "writing %s",
			      size_for_reading(output ? size : recording->outcome.size).text);
		poll(NULL, 0, pause);
		idle_checks = size < before + LEAST_PROGRESS ? idle_checks + 1 : 0;
		/*
		 * LTTng 2.15 waits for ever for an event that was begun just as the session
		 * stopped.
		 */
		if (idle_checks == IDLE_CHECKS_UNTIL_FAILURE ||
		    daemon_has_failed_to_write(&recording->user.daemon))
			return false;
		if (idle_checks && !session->in_kernel &&
		    idle_checks % IDLE_CHECKS_UNTIL_FLUSH == 0)
			session_flush(session);
	}
	return true;
}

/* Returns the daemons' count of events lost from per-process buffers. */
static uint64_t drain(struct live_recording *recording, enum stop_reason *reason)
{
	uint64_t of_processes = 0;

	for (EACH_SESSION(session, recording))
		session_stop(*session);
	if (recording->request->snapshot) {
		live_recording_snapshot(recording);
		return 0;
	}
	for (EACH_SESSION(session, recording)) {
		if (!await_drained(recording, *session)) {
			*reason = STOP_AT_STALL;
			if ((*session)->daemon.is_private)
				daemon_kill(&(*session)->daemon);
		}
		*((*session)->has_buffers_per_process ? &of_processes
						      : &recording->outcome.health.lost_events) +=
			session_lost_events(*session);
	}
	return of_processes;
}

static void update_backup(struct live_recording *recording)
{
	if (!identity_borrow(recording->user.daemon.identity))
		return;
	metadata_backup_update(&recording->backup, recording->buffers);
	identity_restore();
}

/* Returns whether the daemon was there to finish the trace. */
static bool destroy_sessions(struct live_recording *recording, bool is_in_trouble)
{
	struct outcome *outcome = &recording->outcome;
	bool finished = true;

	if (recording->needs_stand_in && identity_borrow(recording->user.daemon.identity)) {
		metadata_stand_in_remove(&recording->backup, recording->output.place);
		identity_restore();
	}
	/* Read this first: LTTng 2.15 logs harmless errors as it destroys a session. */
	outcome->daemon_error = daemon_last_error(&recording->user.daemon);
	for (EACH_SESSION(session, recording))
		finished &= session_destroy(*session, is_in_trouble ? CLOSING_MILLISECONDS / 8
								    : CLOSING_MILLISECONDS);
	progress_hide();
	return finished;
}

/* These two parse the trace, and so run without privileges. */
static void restore_metadata(FILE *out, const void *data)
{
	const struct live_recording *recording = data;

	(void) out;
	metadata_backup_restore(&recording->backup, recording->output.place);
}

static void trim_to_max_size(FILE *out, const void *data)
{
	const struct live_recording *recording = data;

	(void) out;
	streams_trim(recording->output.place, recording->request->max_size - STATUS_FILES_SIZE);
}

static void mend_trace(const struct live_recording *recording,
		       void (*mend)(FILE *out, const void *recording))
{
	if (recording->output.place)
		free(identity_run(identity_of_daemons(), mend, recording, -1, &(size_t){ 0 }));
}

/* LTTng 2.15 gives back the room of a packet that did not fit, and its consumer may then abort. */
static bool has_disk_filled_up(const struct live_recording *recording)
{
	const char *output = recording->output.place, *error = recording->outcome.daemon_error;

	return output && (path_free_space(output) <= (error ? MEBIBYTE : 0) ||
			  (error && strstr(error, strerror(ENOSPC))));
}

static void report_full_disk(struct live_recording *recording)
{
	const char *output = recording->request->output;

	mend_trace(recording, restore_metadata);
	message_error(
		"the disk that holds %s is full, or has no inodes left, so the recording ends early.\n"
		"Free some space, choose another disk with -o, or record less with "
		"--sample or --snapshot.",
		output);
	note_cut(recording, "the disk filled up, and the recording ended early",
		 "Free some space, and record again.");
	recording->outcome.has_failed = true;
}

static void report_max_size(struct live_recording *recording)
{
	message_warning("the trace has reached --max-size %s, so the recording ends early.",
			size_for_typing(recording->request->max_size).text);
	note_cut(recording, "the recording reached --max-size, and ended early",
		 "Raise it, or record less with --sample.");
}

/* The caller frees it. */
static char *describe_failure(const struct live_recording *recording, enum stop_reason reason)
{
	const char *url = recording->request->url;

	if (reason == STOP_AT_DEAD_SERVER)
		return xstrdup("the helper that lets new processes join (lttng-pools) died");
	if (reason == STOP_AT_DEAD_PACKER)
		return xstrdup("the packer (" PACKER_PROGRAM ") died");
	if (url && reason != STOP_AT_DEAD_DAEMON)
		return xformat("the relay at %s, or LTTng on the way there, stopped taking events",
			       url);
	return xstrdup(reason == STOP_AT_STALL
			       ? "the disk, LTTng or the packer stopped taking events"
			       : "LTTng's daemon failed");
}

static void report_failure(struct live_recording *recording, enum stop_reason reason)
{
	const char *error = recording->outcome.daemon_error;
	char *what = describe_failure(recording, reason);
	char *cause = xformat("%s before the trace was complete", what);

	mend_trace(recording, restore_metadata);
	message_error("%s%s%s", cause, error ? ": " : ".", error ? error : "");
	note_cut(recording, cause, "Record again.");
	recording->outcome.has_failed = true;
	free(cause);
	free(what);
}

static void note_survivors(struct trace_health *health, const process_list *left)
{
	char *cause =
		xformat("%s (pid %d)%s still running when the recording ended", left->items[0].name,
			(int) left->items[0].pid, left->count > 1 ? " and others were" : " was");

	trace_health_add_gap(health, cause,
			     "End them first, so that what they free on the way out is recorded.");
	free(cause);
}

static void warn_of_gaps(const struct trace_health *health, size_t first)
{
	for (size_t i = first; i < health->gaps.count; i++)
		message_warning("%s.\n%s", health->gaps.items[i].cause, health->gaps.items[i].cure);
}

void recording_say_remarks(const struct trace_health *health, size_t first)
{
	for (size_t i = first; i < health->remarks.count; i++)
		message_warning("%s. %s", health->remarks.items[i].cause,
				health->remarks.items[i].advice);
}

/* Only a local and complete trace can show that every tracepoint has arrived. */
static bool can_count_own_events(const struct live_recording *recording)
{
	const struct request *request = recording->request;

	return request->output && !request->snapshot && !recording->rolling.has_deleted &&
	       !recording->outcome.is_cut;
}

/* LTTng goes on writing to files that have been removed, and says nothing. */
static void note_removal(struct live_recording *recording)
{
	trace_health_add_gap(&recording->outcome.health,
			     "the trace's files were removed while it was being recorded",
			     "Record again, to a directory that nothing else cleans up.");
	recording->outcome.has_failed = true;
}

/* Learns from the trace itself what the daemons do not tell. */
static void read_trace_back(struct live_recording *recording, bool is_finished,
			    uint64_t lost_by_processes, struct read_back *ret)
{
	struct trace_health *health = &recording->outcome.health, sudden = { 0 };
	const size_t first = health->gaps.count;

	if (is_finished && can_count_own_events(recording))
		process_notes_explain_sudden_ends(&recording->notes, &sudden);
	*ret = (struct read_back){ 0 };
	if (recording->output.place &&
	    !read_back_init(ret, recording->output.place, sudden.gaps.count))
		trace_health_add_gap(health,
				     "record could not read the trace back, to count what was lost",
				     "Check it with: lttng-callstack doctor TRACE");
	else if (is_finished && can_count_own_events(recording) && recording->outcome.registered &&
		 !health->gaps.count && !ret->has_processes)
		note_removal(recording);
	/* The daemon may have forgotten what a process has lost, once that has ended. */
	health->lost_events +=
		MAX(lost_by_processes, recording->request->snapshot ? 0 : ret->discarded_events);
	if (ret->own_events + health->lost_events <
	    process_notes_totals(&recording->notes).own_events) {
		vector_for_each(gap, &sudden.gaps)
			trace_health_add_gap(health, gap->cause, gap->cure);
	}
	warn_of_gaps(health, first);
	trace_health_deinit(&sudden);
}

static void take_counts(struct live_recording *recording, struct packer_progress progress)
{
	const struct request *request = recording->request;
	const struct process_totals totals = process_notes_totals(&recording->notes);
	struct outcome *outcome = &recording->outcome;

	if (totals.has_stalled)
		message_warning(
			"the disk, the relay or LTTng took no events for seconds. From then on, the program did not wait for them.");
	outcome->health.lost_events += totals.lost_records;
	outcome->registered = totals.has_processes;
	outcome->has_events = progress.program_events || totals.has_ordinary_events ||
			      request->kernel_events.count ||
			      (outcome->registered && ANY_SOURCE(request->sources, may_be_silent));
	outcome->are_losses_known = request->output || !recording->plan->has_buffers_per_process ||
				    (request->is_packed && !totals.has_ordinary_events);
	outcome->size = progress.bytes;
	outcome->is_size_known =
		request->output || (!totals.has_ordinary_events && !request->snapshot &&
				    !request->kernel_events.count);
}

/* The first half of stopping, while the trace can still be written to. */
static void end_writers(struct live_recording *recording, enum stop_reason reason,
			const process_list *left)
{
	struct trace_health *health = &recording->outcome.health;

	recording->is_on = false;
	progress_hide();
	pool_server_update(&recording->notes.server);
	remarks_explain(&recording->notes, health);
	recording_say_remarks(health, 0);
	if (left && left->count)
		note_survivors(health, left);
	process_notes_explain(&recording->notes, health);
	if (!recording->outcome.is_cut && !can_count_own_events(recording))
		process_notes_explain_sudden_ends(&recording->notes, health);
	if (!health->gaps.count && recording->notes.advice_on_room &&
	    daemon_has_failed_to_make_buffers(&recording->user.daemon))
		trace_health_add_gap(
			health,
			"LTTng could not make all of a process's buffers, so its events are missing",
			recording->notes.advice_on_room);
	if ((left || recording->outcome.is_outlived) && !health->gaps.count)
		exec_survey_explain(&recording->survey, &recording->notes.server.pools, health);
	warn_of_gaps(health, 0);
	if (reason == STOP_AT_MAX_SIZE)
		report_max_size(recording);
	/* With nobody to make room, the packer would wait for it, and so would the programs. */
	if (reason >= STOP_AT_DEAD_DAEMON) {
		process_notes_end(&recording->notes);
		packer_kill(&recording->packer);
	}
	/* A pool that came later would have nobody to read it. */
	pool_server_stop(&recording->notes.server);
	take_counts(recording,
		    packer_finish(&recording->packer, recording->request->url ? health : NULL));
	process_notes_end(&recording->notes);
	process_notes_empty_pools(&recording->notes);
	live_recording_list_users(recording);
}

static void write_status(const char *output, const struct trace_health *health)
{
	vector_for_each(gap, &health->gaps) {
		(gap->is_missing_process ? trace_status_add_missing_process
					 : trace_status_add_gap)(output, gap->cause, gap->cure);
	}
	vector_for_each(remark, &health->remarks)
		trace_status_add_remark(output, remark);
	trace_status_finish(output);
}

/* Returns whether the daemons have finished the trace. The private one is gone afterwards. */
static bool finish_sessions(struct live_recording *recording, enum stop_reason *reason,
			    uint64_t *ret_lost)
{
	bool finished;

	update_backup(recording);
	if (recording->packer.was_stuck && *reason < STOP_AT_DEAD_DAEMON)
		*reason = STOP_AT_STALL;
	/* Otherwise a program's tracepoints would go on waiting until lttng-ust has cleaned up. */
	if (*reason >= STOP_AT_DEAD_DAEMON &&
	    process_notes_totals(&recording->notes).has_ordinary_events)
		session_try_to_stop(&recording->user);
	/* Without its consumer, the session daemon would try for ever to finish the trace. */
	if (*reason >= STOP_AT_DEAD_DAEMON)
		daemon_kill(&recording->user.daemon);
	*ret_lost = drain(recording, reason);
	if (*reason < STOP_AT_DEAD_DAEMON && daemon_has_died(&recording->user.daemon))
		*reason = STOP_AT_DEAD_DAEMON;
	finished = destroy_sessions(recording, *reason >= STOP_AT_FULL_DISK);
	/* A write error means a stall, unless a daemon that has no relay logged it as it died. */
	if ((*reason != STOP_AT_DEAD_DAEMON || recording->request->url) &&
	    daemon_has_failed_to_write(&recording->user.daemon))
		*reason = STOP_AT_STALL;
	finished &= *reason < STOP_AT_DEAD_SERVER && !recording->packer.has_failed;
	/* The daemon has nothing left to do, and would take 50 ms to end by itself. */
	daemon_kill(&recording->user.daemon);
	if (recording->output.place && recording->sessions[1])
		output_share_roots_files(&recording->output);
	return finished;
}

static void finish_directory(struct live_recording *recording, const struct read_back *read_back)
{
	const char *output = recording->output.place;
	struct outcome *outcome = &recording->outcome;

	unlinkat(recording->output.descriptor, SHARED_SESSION_DIRECTORY, AT_REMOVEDIR);
	vector_for_each(pid, &read_back->pids)
		copy_perf_map(output, *pid, &outcome->users,
			      recording->request->pids.count ? 0 : recording->began);
	if (outcome->is_outlived)
		trace_status_set_outlived(output);
	outcome->size = path_tree_size(output);
	write_status(output, &outcome->health);
}

void recording_end(struct live_recording *recording, enum stop_reason reason,
		   const process_list *left)
{
	const struct request *request = recording->request;
	const char *output = recording->output.place;
	struct outcome *outcome = &recording->outcome;
	struct read_back read_back;
	bool finished, is_too_large;
	uint64_t lost_by_processes;

	if (live_recording_has_consumer(recording) && !daemon_has_consumer(&recording->user.daemon))
		reason = STOP_AT_DEAD_DAEMON;
	else if (!reason && packer_has_died(&recording->packer))
		reason = recording->packer.was_stuck ? STOP_AT_STALL : STOP_AT_DEAD_PACKER;
	else if (!reason && !pool_server_update(&recording->notes.server))
		reason = STOP_AT_DEAD_SERVER;
	outcome->is_cut = reason != STOP_AT_END;
	end_writers(recording, reason, left);
	finished = finish_sessions(recording, &reason, &lost_by_processes);
	is_too_large = output && request->max_size && !request->snapshot &&
		       path_tree_size(output) > request->max_size - STATUS_FILES_SIZE;
	if (reason == STOP_AT_FULL_DISK || has_disk_filled_up(recording))
		report_full_disk(recording);
	else if (!finished)
		report_failure(recording, reason);
	else if (is_too_large && reason != STOP_AT_MAX_SIZE)
		report_max_size(recording);
	read_trace_back(recording, finished, lost_by_processes, &read_back);
	if (is_too_large)
		mend_trace(recording, trim_to_max_size);
	if (request_rolls(request))
		rolling_delete_oldest(&recording->rolling);
	outcome->has_rolled = recording->rolling.has_deleted;
	live_recording_close_daemon(recording);
	if (output)
		finish_directory(recording, &read_back);
	outcome->modules = read_back.modules;
	read_back.modules = (string_list){ 0 };
	read_back_deinit(&read_back);
}
