#include "tool/record/recording_end.h"

#include <poll.h>
#include <sys/param.h>

#include "common/recording/recording_file.h"
#include "tool/files/streams.h"
#include "tool/files/trace_marks.h"
#include "tool/record/own_events.h"
#include "tool/record/progress.h"
#include "tool/record/rescue/metadata_stand_in.h"
#include "tool/system/path.h"
#include "tool/util/message.h"
#include "tool/util/size.h"

/* Room for the marks, which say why a trace was cut. */
#define MARK_SIZE (4 * KIBIBYTE)
#define LONGEST_DRAIN_PAUSE 50
#define IDLE_CHECKS_UNTIL_FLUSH 40
#define IDLE_CHECKS_UNTIL_FAILURE (60 * 1000 / LONGEST_DRAIN_PAUSE)

/* For a gap that has been spoken of. */
static void note_cut(struct live_recording *recording, const char *reason, const char *cure)
{
	recording->outcome.is_cut = true;
	trace_health_add_gap(&recording->outcome.health, reason, cure);
}

/* LTTng has no notice for this, and its own wait sleeps 200 ms at a time. */
static void await_drained(const struct live_recording *recording, const struct session *session)
{
	const char *output = recording->request->output;
	uint64_t size = 0;
	int idle_checks = 0;

	for (int pause = 1; session_is_draining(session); pause += pause < LONGEST_DRAIN_PAUSE) {
		uint64_t before = size;

		size = output ? path_tree_size(output) : recording->outcome.size;
		progress_show("writing", size);
		poll(NULL, 0, pause);
		idle_checks = size == before && !session->in_kernel ? idle_checks + 1 : 0;
		/* LTTng 2.15 waits for ever for an event that was begun just as the session
		 * stopped. */
		if (idle_checks == IDLE_CHECKS_UNTIL_FAILURE && !session->daemon.is_private)
			return;
		if (idle_checks == IDLE_CHECKS_UNTIL_FAILURE)
			daemon_kill(&session->daemon);
		else if (idle_checks && idle_checks % IDLE_CHECKS_UNTIL_FLUSH == 0)
			session_flush(session);
	}
}

static void drain(struct live_recording *recording)
{
	const char *output = recording->request->output;
	uint64_t of_processes = 0, in_files;

	for (EACH_SESSION(session, recording))
		session_stop(*session);
	if (recording->request->snapshot) {
		live_recording_snapshot(recording);
		return;
	}
	for (EACH_SESSION(session, recording)) {
		await_drained(recording, *session);
		*((*session)->has_buffers_per_process ? &of_processes
						      : &recording->outcome.health.lost_events) +=
			session_lost_events(*session);
	}
	/* The daemon may have forgotten what a process has lost, once that has ended. */
	in_files = output ? streams_count_discarded(output) : 0;
	recording->outcome.health.lost_events += MAX(of_processes, in_files);
}

/* Returns whether the daemon was there to finish the trace. */
static bool finish_sessions(struct live_recording *recording)
{
	struct outcome *outcome = &recording->outcome;
	bool finished = true;

	metadata_backup_update(&recording->backup, recording->buffers);
	drain(recording);
	if (recording->needs_stand_in)
		metadata_stand_in_remove(&recording->backup, recording->request->output);
	/* Before the end, at which LTTng 2.15 complains of folders that it has just removed. */
	outcome->daemon_error = daemon_last_error(&recording->user.daemon);
	for (EACH_SESSION(session, recording))
		finished &= session_destroy(*session);
	progress_hide();
	return finished;
}

static void report_full_disk(struct live_recording *recording)
{
	const char *output = recording->request->output;

	metadata_backup_restore(&recording->backup, output);
	message_error("the disk that holds %s is full, so the recording ends early.\n"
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

static void report_daemon_failure(struct live_recording *recording)
{
	const char *error = recording->outcome.daemon_error;

	if (recording->request->output)
		metadata_backup_restore(&recording->backup, recording->request->output);
	message_error("LTTng's daemon failed before the trace was complete%s%s", error ? ": " : ".",
		      error ? error : "");
	note_cut(recording, "LTTng's daemon failed before the trace was complete", "Record again.");
	recording->outcome.has_failed = true;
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

/* Only a trace that is here, and whole, can show that every tracepoint has arrived. */
static bool can_count_own_events(const struct live_recording *recording)
{
	const struct request *request = recording->request;

	return request->output && !request->snapshot && !recording->rolling.has_deleted &&
	       !recording->outcome.is_cut;
}

static void check_sudden_ends(struct live_recording *recording)
{
	struct trace_health *health = &recording->outcome.health, sudden = { 0 };
	const size_t first = health->gaps.count;

	process_notes_explain_sudden_ends(&recording->notes, &sudden);
	if (sudden.gaps.count &&
	    own_events_count(recording->request->output) + health->lost_events <
		    process_notes_own_events(&recording->notes)) {
		vector_for_each(gap, &sudden.gaps)
			trace_health_add_gap(health, gap->cause, gap->cure);
	}
	warn_of_gaps(health, first);
	trace_health_deinit(&sudden);
}

static void take_counts(struct live_recording *recording, struct packer_progress progress)
{
	const struct recording_file *file = (const struct recording_file *) recording->notes.state;
	struct outcome *outcome = &recording->outcome;

	outcome->health.lost_events += file->pool.lost_records;
	outcome->registered = file->state.has_processes;
	outcome->has_events =
		progress.program_events || file->state.has_ordinary_events ||
		recording->request->kernel_events.count ||
		(outcome->registered &&
		 (file->state.min_wait || file->state.cpu_frequency || file->state.sample_bytes));
	outcome->are_losses_known =
		recording->request->output || !recording->plan->has_buffers_per_process ||
		(recording->request->is_packed && !file->state.has_ordinary_events);
	outcome->size = progress.bytes;
	outcome->is_size_known =
		recording->request->output ||
		(!file->state.has_ordinary_events && !recording->request->snapshot &&
		 !recording->request->kernel_events.count);
}

/* The first half of stopping, while the trace can still be written to. */
static void end_writers(struct live_recording *recording, enum stop_reason reason,
			const process_list *left)
{
	struct trace_health *health = &recording->outcome.health;

	recording->is_on = false;
	progress_hide();
	if (left && left->count)
		note_survivors(health, left);
	process_notes_explain(&recording->notes, health);
	if (!recording->outcome.is_cut && !can_count_own_events(recording))
		process_notes_explain_sudden_ends(&recording->notes, health);
	if ((left || recording->outcome.is_outlived) && !health->gaps.count)
		exec_census_explain(&recording->census, recording->notes.state, health);
	warn_of_gaps(health, 0);
	if (reason == STOP_AT_MAX_SIZE)
		report_max_size(recording);
	/* With nobody to make room, the packer would wait for it. */
	if (reason == STOP_AT_DEAD_DAEMON)
		packer_kill(&recording->packer);
	take_counts(recording,
		    packer_finish(&recording->packer, recording->request->url ? health : NULL));
	process_notes_end(&recording->notes);
}

static void write_marks(const char *output, const struct trace_health *health)
{
	vector_for_each(gap, &health->gaps) {
		(gap->is_missing_process ? trace_marks_add_missing_process
					 : trace_marks_add_gap)(output, gap->cause, gap->cure);
	}
	trace_marks_finish(output);
}

void recording_end(struct live_recording *recording, enum stop_reason reason,
		   const process_list *left)
{
	const struct request *request = recording->request;
	struct outcome *outcome = &recording->outcome;
	bool finished, is_too_large;

	if (live_recording_has_consumer(recording) && !daemon_has_consumer(&recording->user.daemon))
		reason = STOP_AT_DEAD_DAEMON;
	else if (!reason && packer_has_died(&recording->packer))
		reason = STOP_AT_DEAD_PACKER;
	outcome->is_cut = reason != STOP_AT_END;
	end_writers(recording, reason, left);
	/* Without its consumer, the session daemon would try for ever to finish the trace. */
	if (reason == STOP_AT_DEAD_DAEMON) {
		metadata_backup_update(&recording->backup, recording->buffers);
		daemon_kill(&recording->user.daemon);
	}
	finished = finish_sessions(recording) && reason < STOP_AT_DEAD_DAEMON &&
		   !recording->packer.has_failed;
	/* It has nothing left to do, and would take 50 ms to end by itself. */
	if (finished)
		daemon_kill(&recording->user.daemon);
	if (finished && can_count_own_events(recording))
		check_sudden_ends(recording);
	is_too_large = request->output && request->max_size && !request->snapshot &&
		       path_tree_size(request->output) > request->max_size - MARK_SIZE;
	if (reason == STOP_AT_FULL_DISK || (request->output && !path_free_space(request->output)))
		report_full_disk(recording);
	else if (!finished)
		report_daemon_failure(recording);
	else if (is_too_large && reason != STOP_AT_MAX_SIZE)
		report_max_size(recording);
	if (is_too_large)
		streams_trim(request->output, request->max_size - MARK_SIZE);
	if (request_rolls(request))
		rolling_delete_oldest(&recording->rolling);
	outcome->has_rolled = recording->rolling.has_deleted;
	if (request->output && outcome->is_outlived)
		trace_marks_set_outlived(request->output);
	if (request->output) {
		outcome->size = path_tree_size(request->output);
		write_marks(request->output, &outcome->health);
	}
}
