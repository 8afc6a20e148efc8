#include "tool/record/recording_end.h"

#include <poll.h>

#include "tool/files/streams.h"
#include "tool/files/trace_marks.h"
#include "tool/record/progress.h"
#include "tool/record/rescue/metadata_stand_in.h"
#include "tool/record/rescue/ring_files.h"
#include "tool/system/path.h"
#include "tool/util/message.h"
#include "tool/util/size.h"

/* Room for the marks, which say why a trace was cut. */
#define MARK_SIZE (4 * KIBIBYTE)
#define LONGEST_DRAIN_PAUSE 50
#define IDLE_CHECKS_UNTIL_FLUSH 40
#define TRIES_FOR_STRAGGLERS 10
#define IDLE_CHECKS_UNTIL_FAILURE (60 * 1000 / LONGEST_DRAIN_PAUSE)

/* For a gap that has been spoken of. */
static void note_cut(struct live_recording *recording, const char *reason, const char *cure)
{
	recording->outcome.is_cut = true;
	trace_health_add_gap(&recording->outcome.health, reason, cure);
}

static void note_torn_event(struct live_recording *recording, uint64_t lost)
{
	char *reason = xformat("a thread died while writing an event, and the events around "
			       "it on its CPU (%s or more) are lost",
			       size_for_reading(lost).text);

	message_warning("%s.", reason);
	recording->outcome.is_torn = true;
	trace_health_add_gap(&recording->outcome.health, reason,
			     "Record with --compact, which loses no call to a kill.");
	free(reason);
}

/* LTTng has no notice for this, and its own wait sleeps 200 ms at a time. */
static void await_drained(const struct live_recording *recording, const struct session *session)
{
	const char *output = recording->request->output;
	uint64_t consumed = 0;
	int idle_checks = 0;

	for (int pause = 1; session_is_draining(session); pause += pause < LONGEST_DRAIN_PAUSE) {
		uint64_t before = consumed;

		progress_show("writing", output ? path_tree_size(output) : recording->outcome.size);
		poll(NULL, 0, pause);
		consumed = ring_files_measure(recording->buffers).consumed;
		idle_checks = consumed == before && !session->in_kernel ? idle_checks + 1 : 0;
		/* LTTng 2.15 waits for ever for an event that was begun just as the session
		 * stopped. */
		if (idle_checks == IDLE_CHECKS_UNTIL_FAILURE)
			daemon_kill(&session->daemon);
		else if (idle_checks && idle_checks % IDLE_CHECKS_UNTIL_FLUSH == 0)
			session_flush(session);
	}
}

static void drain(struct live_recording *recording)
{
	for (EACH_SESSION(session, recording))
		session_stop(*session);
	if (recording->request->snapshot) {
		live_recording_snapshot(recording);
		return;
	}
	for (EACH_SESSION(session, recording)) {
		await_drained(recording, *session);
		recording->outcome.health.lost_events += session_lost_events(*session);
	}
}

/* A thread that lives on may have begun an event just before the end, and finish it after the stop.
 */
static uint64_t collect_stragglers(struct live_recording *recording)
{
	for (int tries = 0; tries < TRIES_FOR_STRAGGLERS && ring_files_withheld(recording->buffers);
	     tries++) {
		poll(NULL, 0, LONGEST_DRAIN_PAUSE);
		if (!session_flush(&recording->user))
			break;
		await_drained(recording, &recording->user);
	}
	return ring_files_withheld(recording->buffers);
}

/* Returns whether the daemon was there to finish the trace. */
static bool finish_sessions(struct live_recording *recording, bool writers_are_gone)
{
	struct outcome *outcome = &recording->outcome;
	struct ring_usage usage;
	bool finished = true;

	if (writers_are_gone)
		torn_events_mend(&recording->torn, recording->buffers,
				 recording->request->snapshot);
	usage = ring_files_measure(recording->buffers);
	outcome->registered |= usage.count > 0;
	outcome->has_events |= usage.has_stacks || recording->sessions[1];
	outcome->size = usage.written;
	metadata_backup_update(&recording->backup, recording->buffers);
	drain(recording);
	if (recording->request->url && !recording->request->snapshot)
		outcome->size = ring_files_delivered(recording->buffers, &recording->delivery);
	if (!writers_are_gone && !recording->request->snapshot && !outcome->is_cut)
		recording->torn.lost += collect_stragglers(recording);
	if (recording->needs_stand_in)
		metadata_stand_in_remove(&recording->backup, recording->request->output);
	/* Before the end, at which LTTng 2.15 complains of folders that it has just removed. */
	outcome->daemon_error = daemon_last_error(&recording->user.daemon);
	for (EACH_SESSION(session, recording))
		finished &= session_destroy(*session);
	progress_hide();
	if (recording->torn.lost && finished)
		note_torn_event(recording, recording->torn.lost);
	return finished;
}

static void report_full_disk(struct live_recording *recording)
{
	const char *output = recording->request->output;

	metadata_backup_restore(&recording->backup, output);
	message_error("the disk that holds %s is full, so the recording ends early.\n"
		      "Free some space, choose another disk with -o, or record less with "
		      "--filter or --snapshot.",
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
		 "Raise it, or record less with --filter.");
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
	if ((left || recording->outcome.is_outlived) && !health->gaps.count)
		exec_census_explain(&recording->census, recording->notes.state, health);
	vector_for_each(gap, &health->gaps)
		message_warning("%s.\n%s", gap->cause, gap->cure);
	if (reason == STOP_AT_MAX_SIZE)
		report_max_size(recording);
	/* With nobody to make room, the packer must not wait for any. */
	if (reason == STOP_AT_DEAD_DAEMON)
		process_notes_end(&recording->notes);
	health->lost_events +=
		packer_finish(&recording->packer, recording->request->url ? health : NULL);
	process_notes_end(&recording->notes);
}

static void write_marks(const char *output, const struct trace_health *health)
{
	vector_for_each(gap, &health->gaps) {
		(gap->is_missing_process ? trace_marks_add_missing_process
					 : trace_marks_add_gap)(output, gap->cause, gap->cure);
	}
	if (health->retried_events)
		trace_marks_add_retries(output, health->retried_events);
	trace_marks_finish(output);
}

void recording_end(struct live_recording *recording, enum stop_reason reason,
		   const process_list *left)
{
	const struct request *request = recording->request;
	struct outcome *outcome = &recording->outcome;
	bool finished, is_too_large;

	if (recording->outcome.registered && !daemon_has_consumer(&recording->user.daemon))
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
	finished = finish_sessions(recording, left && !left->count) && reason < STOP_AT_DEAD_DAEMON;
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
		outcome->health.retried_events = recording->notes.state->retried_events;
		trace_health_discount_retries(&outcome->health);
		write_marks(request->output, &outcome->health);
	}
	/* The buffers of a newer LTTng may not be understood. */
	if (!outcome->registered && outcome->size)
		outcome->registered = outcome->has_events = true;
}
