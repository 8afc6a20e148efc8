/* SPDX-License-Identifier: MIT */
#include "tool/record/run/live_recording.h"

#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/base/util/progress.h"
#include "tool/base/util/size.h"
#include "tool/read/files/trace_status.h"
#include "tool/record/rescue/metadata_stand_in.h"
#include "tool/record/run/recording_end.h"

#define LARGEST_DISK_RESERVE (64 * MEBIBYTE)
#define CONSUMER_CHECK_MILLISECONDS 500
/* A check reads the size of every file, so it is made more often only near a limit. */
#define CHECK_MILLISECONDS 100
#define AMPLE_ROOM (1024 * MEBIBYTE)
/* With ordinary events, a process lists its live samples only at its next allocation. */
#define RESTATEMENT_MILLISECONDS 250
/* A thread that wrongly reports a stall withdraws the report well within this time. */
#define STALL_MILLISECONDS 500

/* This checks the room for one process. Whether others will have lttng-ust is not known yet. */
static bool check_shared_memory(const struct request *request, const struct plan *plan)
{
	uint64_t needed = plan_channel_memory(plan),
		 room = path_free_space(SHARED_MEMORY_DIRECTORY);
	char *advice;

	if (needed <= room)
		return true;
	advice = plan_advise_on_room(plan);
	message_error("the buffers need %s in " SHARED_MEMORY_DIRECTORY
		      ", which has %s free.\n%s%s",
		      size_for_reading(needed).text, size_for_reading(room).text,
		      request->buffer_size ? "Ask for less with --buffer-size. " : "", advice);
	free(advice);
	return false;
}

/* The consumer daemon would be killed as it makes the buffers, which are files. */
static bool check_file_size_limit(const struct plan *plan)
{
	uint64_t needed = 2 * plan->buffer_size + 2 * MEBIBYTE;
	struct rlimit limit;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < needed)
		return message_failure(
			"the limit on the size of files is %s, and the buffers need %s.\n"
			"Raise ulimit -f, or set it for the command alone.",
			size_for_reading(limit.rlim_cur).text, size_for_reading(needed).text);
	return true;
}

/* For the supervisor, in case we are killed. */
static void take_back_current_directory(const void *output)
{
	output_take_back(output, open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

bool live_recording_init(struct live_recording *recording, const struct request *request,
			 const struct plan *plan)
{
	*recording = (struct live_recording){
		.request = request,
		.plan = plan,
		.user = { .request = request,
			  .name = xstrdup(request->session_name),
			  .has_buffers_per_process = plan->has_buffers_per_process },
		.sessions = { &recording->user },
		.began = time(NULL),
	};
	if (!check_shared_memory(request, plan) || !check_file_size_limit(plan))
		return false;
	if (request->output) {
		if (!output_claim(&recording->output, request->output, request->force))
			return false;
		recording->user.output = xstrdup(recording->output.place);
		recording->user.daemons_output = xstrdup(DAEMONS_DIRECTORY);
	}
	if (!daemon_open_private(&recording->user.daemon,
				 &(struct private_daemon_wish){
					 request->output ? recording->output.descriptor : -1,
					 take_back_current_directory, &recording->output,
					 !request->pids.count }) ||
	    !process_notes_init(&recording->notes, recording->user.daemon.home, request, plan) ||
	    !session_create(&recording->user, plan, NULL))
		return false;
	recording->needs_stand_in = !request->snapshot &&
				    !session_keep_metadata_fresh(&recording->user) &&
				    request->output;
	if (request->url && request->max_size && !request->snapshot &&
	    !session_limit_size(&recording->user, request->max_size))
		return message_failure(
			"LTTng does not take a limit on the size of the trace. Leave out --max-size.");
	recording->buffers = session_buffer_directory(&recording->user);
	if (!request->kernel_events.count)
		return true;
	recording->sessions[1] = &recording->kernel.session;
	return kernel_session_create(&recording->kernel, request, &recording->output, plan);
}

void live_recording_close_daemon(struct live_recording *recording)
{
	if (!recording->user.daemon.supervisor)
		return;
	daemon_close(&recording->user.daemon);
	if (recording->output.place)
		output_take_back(&recording->output, recording->output.descriptor);
}

void live_recording_deinit(struct live_recording *recording)
{
	process_notes_deinit(&recording->notes);
	packer_finish(&recording->packer, NULL);
	exec_survey_deinit(&recording->survey);
	live_recording_close_daemon(recording);
	for (EACH_SESSION(session, recording)) {
		daemon_close(&(*session)->daemon);
		free((*session)->name);
		free((*session)->output);
		free((*session)->daemons_output);
	}
	if (recording->is_void && recording->output.place)
		path_empty_directory(recording->output.place);
	output_release(&recording->output);
	metadata_backup_deinit(&recording->backup);
	vector_deinit(&recording->kernel.tracked);
	free(recording->buffers);
	*recording = (struct live_recording){ 0 };
}

static bool begin_output(struct live_recording *recording)
{
	const struct request *request = recording->request;
	const struct output_directory *output = &recording->output;

	if (!output_begin(output) ||
	    (request->pids.count && !output_reserve(output, SHARED_SESSION_DIRECTORY)) ||
	    (request->kernel_events.count && !request->snapshot &&
	     !output_reserve(output, KERNEL_DIRECTORY)))
		return false;
	/* A snapshot is complete as soon as it is written, so it is never marked as unfinished. */
	if (!request->snapshot)
		trace_status_begin(output->place);
	recording->disk_reserve = path_free_space(output->place) / 4;
	recording->disk_reserve = MIN(recording->disk_reserve, LARGEST_DISK_RESERVE);
	return true;
}

bool live_recording_start(struct live_recording *recording)
{
	if (recording->output.place && !begin_output(recording))
		return false;
	for (EACH_SESSION(session, recording)) {
		if (!session_start(*session))
			return false;
	}
	if (recording->plan->has_packer &&
	    !packer_start(&recording->packer, &recording->user, recording->plan,
			  recording->notes.server.pools.items[0].descriptor))
		return false;
	if (!pool_server_start(&recording->notes.server,
			       recording->packer.pid ? recording->packer.socket : -1))
		return false;
	recording->is_on = true;
	recording->start_time = clock_milliseconds();
	rolling_init(&recording->rolling, recording->request, recording->sessions);
	return true;
}

/* Every process can reach root's daemon, and only root and the group "tracing" may use that. */
static enum daemon_opening open_shared_daemon(struct session *session, const char *home,
					      const char *empty_directory)
{
	struct shared_daemon_wish wish = { .session_name = session->name,
					   .empty_directory = empty_directory };
	const enum daemon_opening opening = daemon_open_shared(&session->daemon, &wish);

	if (opening != DAEMON_FORBIDDEN || !home || !path_make_directories(home))
		return opening;
	wish.home = home;
	return daemon_open_shared(&session->daemon, &wish);
}

enum daemon_opening live_recording_share(struct live_recording *recording, const char *home)
{
	const struct request *request = recording->request;
	struct session *session = &recording->shared;
	enum daemon_opening opening;

	if (session->name)
		return session->daemon.supervisor ? DAEMON_OPENED : DAEMON_FORBIDDEN;
	*session = (struct session){
		.request = request,
		.name = xformat("%s-%d", request->session_name, (int) getpid()),
		.has_buffers_per_process = recording->plan->has_buffers_per_process,
	};
	opening = open_shared_daemon(session, home, recording->user.daemon.home);
	if (opening != DAEMON_OPENED)
		return opening;
	if (request->output) {
		session->output = xformat("%s/" SHARED_SESSION_DIRECTORY, recording->output.place);
		session->daemons_output =
			output_for_shared_daemon(&recording->output, SHARED_SESSION_DIRECTORY);
	}
	recording->sessions[recording->sessions[1] ? 2 : 1] = session;
	if (!session_create(session, recording->plan, NULL))
		return DAEMON_FAILED;
	if (!request->snapshot)
		session_keep_metadata_fresh(session);
	if (session_track(session, 0))
		return session_start(session) ? DAEMON_OPENED : DAEMON_FAILED;
	message_error("cannot limit LTTng's session to the recorded processes.");
	return DAEMON_FAILED;
}

static bool track_child(void *session, pid_t pid)
{
	return !((struct session *) session)->daemon.supervisor || session_track(session, pid);
}

static void prepare_snapshot(struct live_recording *recording)
{
	if (!recording->request->sample_bytes || recording->request->is_packed)
		return;
	process_notes_ask_for_restatement(&recording->notes);
	poll(NULL, 0, RESTATEMENT_MILLISECONDS);
}

void live_recording_snapshot(struct live_recording *recording)
{
	if (recording->is_on)
		prepare_snapshot(recording);
	packer_pause(&recording->packer);
	for (EACH_SESSION(session, recording))
		recording->outcome.has_failed |= !session_snapshot(*session);
	/*
	 * Each snapshot uses up a sub-buffer, so begin a new part before the last one is
	 * overwritten.
	 */
	packer_resume(&recording->packer, true);
}

bool live_recording_is_time_up(const struct live_recording *recording)
{
	return recording->is_on && recording->request->duration &&
	       clock_milliseconds() - recording->start_time >=
		       recording->request->duration / 1000000;
}

void live_recording_leave(struct live_recording *recording)
{
	if (!recording->is_on)
		return;
	if (recording->request->snapshot)
		prepare_snapshot(recording);
	recording->outcome.is_outlived = true;
	recording_end(recording, STOP_AT_END, NULL);
}

void live_recording_stop(struct live_recording *recording, const process_list *left)
{
	if (recording->is_on)
		recording_end(recording, STOP_AT_END, left);
}

bool live_recording_has_consumer(const struct live_recording *recording)
{
	return recording->plan->has_packer ||
	       (!recording->request->pids.count &&
		process_notes_totals(&recording->notes).has_processes);
}

/* The session daemon keeps running when its consumer dies, and reports nothing. */
static bool consumer_has_died(struct live_recording *recording)
{
	if (!live_recording_has_consumer(recording) ||
	    clock_milliseconds() < recording->next_consumer_check)
		return false;
	recording->next_consumer_check = clock_milliseconds() + CONSUMER_CHECK_MILLISECONDS;
	return !daemon_has_consumer(&recording->user.daemon);
}

/* The packer is paused during a rotation, so that each chunk can begin with a new part. */
static void roll(struct live_recording *recording)
{
	if (recording->outcome.registered && rolling_is_due(&recording->rolling) &&
	    identity_borrow(recording->user.daemon.identity)) {
		bool has_rotated;

		metadata_stand_in_remove(&recording->backup, recording->output.place);
		identity_restore();
		packer_pause(&recording->packer);
		has_rotated = rolling_rotate(&recording->rolling);
		packer_resume(&recording->packer, has_rotated);
		if (has_rotated)
			process_notes_ask_for_restatement(&recording->notes);
	}
	rolling_delete_oldest(&recording->rolling);
}

/* These files are the daemon's, so we touch them only with its rights. */
static void save_metadata(struct live_recording *recording)
{
	if (!identity_borrow(recording->user.daemon.identity))
		return;
	metadata_backup_update(&recording->backup, recording->buffers);
	if (recording->needs_stand_in)
		metadata_stand_in_update(&recording->backup, recording->output.place);
	identity_restore();
	metadata_backup_forget_finished(&recording->backup);
}

/* At --max-size LTTng stops the session. It is resumed, so that the packer can send the gap. */
static bool has_relay_had_enough(const struct live_recording *recording)
{
	return recording->request->url && recording->request->max_size &&
	       !session_is_recording(&recording->user) && session_resume(&recording->user);
}

static void check_limits(struct live_recording *recording)
{
	const struct request *request = recording->request;
	const uint64_t size = request->output && !request->snapshot
				      ? path_tree_size(recording->output.place)
				      : packer_ask_progress(&recording->packer).bytes;
	const uint64_t room =
		request->output ? path_free_space(recording->output.place) : UINT64_MAX;

	progress_show(PROGRESS_AT_RIGHT_EDGE, "recording %s", size_for_reading(size).text);
	if (request->snapshot)
		return;
	recording->has_ample_room =
		room > AMPLE_ROOM && (!request->max_size || request->max_size > size + AMPLE_ROOM);
	if ((request->max_size && size > request->max_size) || has_relay_had_enough(recording))
		recording_end(recording, STOP_AT_MAX_SIZE, NULL);
	else if (!room || room < recording->disk_reserve)
		recording_end(recording, STOP_AT_FULL_DISK, NULL);
}

static bool have_ordinary_events_stalled(struct live_recording *recording)
{
	const int64_t now = clock_milliseconds();

	if (!process_notes_totals(&recording->notes).has_stalled_threads)
		recording->stalled_since = 0;
	else if (!recording->stalled_since)
		recording->stalled_since = now;
	return recording->stalled_since && now - recording->stalled_since >= STALL_MILLISECONDS;
}

void live_recording_list_users(struct live_recording *recording)
{
	const pool_list *pools = &recording->notes.server.pools;

	pool_server_update(&recording->notes.server);
	recording->outcome.users.count = 0;
	vector_for_each(pool, pools) {
		const struct passwd *entry = getpwuid(pool->owner.user);

		/* The first pool exists even if no process has used it. */
		if (pool > pools->items)
			vector_push(&recording->outcome.users,
				    (struct identity){ pool->owner.user,
						       entry ? entry->pw_gid : pool->owner.group });
		else if (pool->file->state.has_processes)
			vector_push(&recording->outcome.users, pool->owner);
	}
}

void live_recording_check(struct live_recording *recording)
{
	const struct request *request = recording->request;
	bool is_due = clock_milliseconds() >= recording->next_check;

	exec_survey_read(&recording->survey);
	process_notes_answer_tracking(&recording->notes, track_child, &recording->shared);
	if (!recording->is_on || (recording->has_ample_room && !is_due))
		return;
	if (is_due)
		recording->next_check = clock_milliseconds() + CHECK_MILLISECONDS;
	if (daemon_has_died(&recording->user.daemon) || consumer_has_died(recording))
		recording_end(recording, STOP_AT_DEAD_DAEMON, NULL);
	else if (packer_has_died(&recording->packer))
		recording_end(recording, STOP_AT_DEAD_PACKER, NULL);
	else if (!pool_server_update(&recording->notes.server))
		recording_end(recording, STOP_AT_DEAD_SERVER, NULL);
	else if (packer_is_stuck(&recording->packer) || have_ordinary_events_stalled(recording) ||
		 daemon_has_failed_to_write(&recording->user.daemon))
		recording_end(recording, STOP_AT_STALL, NULL);
	if (!recording->is_on)
		return;
	recording->outcome.registered |= process_notes_totals(&recording->notes).has_processes;
	if (is_due && request_rolls(request))
		roll(recording);
	save_metadata(recording);
	check_limits(recording);
}
