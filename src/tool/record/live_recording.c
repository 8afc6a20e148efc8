#include "tool/record/live_recording.h"

#include <poll.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "tool/files/trace_marks.h"
#include "tool/record/attach/proc_files.h"
#include "tool/record/progress.h"
#include "tool/record/recording_end.h"
#include "tool/record/rescue/metadata_stand_in.h"
#include "tool/record/rescue/ring_files.h"
#include "tool/system/installation.h"
#include "tool/system/path.h"
#include "tool/util/clock.h"
#include "tool/util/message.h"
#include "tool/util/size.h"

#define LARGEST_DISK_RESERVE (64 * MEBIBYTE)
#define CONSUMER_CHECK_MILLISECONDS 500
/* A check reads several files for each CPU, so it is made more often only near a limit. */
#define CHECK_MILLISECONDS 100
#define AMPLE_ROOM (1024 * MEBIBYTE)
/* A process restates its samples at a later call of the allocator, which we cannot wait for. */
#define RESTATEMENT_MILLISECONDS 250

static void check_shared_memory(const struct plan *plan)
{
	uint64_t needed = plan_shared_memory(plan), room = path_free_space(SHARED_MEMORY_FOLDER);

	if (needed > room)
		message_fatal("the buffers need %s in " SHARED_MEMORY_FOLDER
			      ", which has %s free.\n"
			      "Ask for less with --buffer-size, or enlarge it: "
			      "mount -o remount,size=%s " SHARED_MEMORY_FOLDER
			      " (for a container, docker run --shm-size).",
			      size_for_reading(needed).text, size_for_reading(room).text,
			      size_for_typing((2 * needed / MEBIBYTE + 16) * MEBIBYTE).text);
}

/* The consumer daemon would be killed as it makes the buffers, which are files. */
static void check_file_size_limit(const struct plan *plan)
{
	uint64_t needed = 2 * plan->buffer_size + 2 * MEBIBYTE;
	struct rlimit limit;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < needed)
		message_fatal("the limit on the size of files is %s, and the buffers need %s.\n"
			      "Raise ulimit -f, or set it for the command alone.",
			      size_for_reading(limit.rlim_cur).text, size_for_reading(needed).text);
}

void live_recording_init(struct live_recording *recording, const struct request *request,
			 const struct plan *plan)
{
	*recording = (struct live_recording){
		.request = request,
		.user = { .request = request, .name = xstrdup(request->session_name) },
		.sessions = { &recording->user },
	};
	check_shared_memory(plan);
	check_file_size_limit(plan);
	if (request->output)
		output_claim(&recording->output, request->output, request->force);
	daemon_open_private(&recording->user.daemon, request->output);
	process_notes_init(&recording->notes, recording->user.daemon.home, plan);
	recording->notes.state->is_lossy = request->lossy || request->snapshot;
	recording->notes.state->wants_scan = !!(request->sources & SOURCE_SCAN);
	recording->notes.state->wants_free_stacks = request->free_stacks;
	recording->notes.state->sample_bytes = request->sample_bytes;
	recording->notes.state->min_wait = request->sources & SOURCE_WAITS ? request->min_wait : 0;
	recording->notes.state->cpu_frequency =
		request->sources & SOURCE_CPU ? request->frequency : 0;
	session_create(&recording->user, plan, NULL);
	recording->needs_stand_in = !request->snapshot &&
				    !session_keep_metadata_fresh(&recording->user) &&
				    request->output;
	recording->buffers = session_buffer_folder(&recording->user);
	if (request->kernel_events.count) {
		recording->sessions[1] = &recording->kernel.session;
		kernel_session_create(&recording->kernel, request, plan);
	}
}

void live_recording_deinit(struct live_recording *recording)
{
	process_notes_deinit(&recording->notes);
	packer_finish(&recording->packer, NULL);
	exec_census_deinit(&recording->census);
	for (EACH_SESSION(session, recording)) {
		daemon_close(&(*session)->daemon);
		free((*session)->name);
	}
	if (recording->is_void && recording->output.path)
		path_empty_folder(recording->output.path);
	output_release(&recording->output);
	metadata_backup_deinit(&recording->backup);
	vector_deinit(&recording->kernel.tracked);
	hash_map_deinit(&recording->delivery.counted);
	free(recording->buffers);
	*recording = (struct live_recording){ 0 };
}

void live_recording_start(struct live_recording *recording, const struct plan *plan)
{
	const char *output = recording->request->output;

	if (output) {
		output_clear(&recording->output);
		/* Each snapshot is whole as soon as it is there. */
		if (!recording->request->snapshot)
			trace_marks_begin(output);
		recording->disk_reserve = path_free_space(output) / 4;
		if (recording->disk_reserve > LARGEST_DISK_RESERVE)
			recording->disk_reserve = LARGEST_DISK_RESERVE;
	}
	for (EACH_SESSION(session, recording))
		session_start(*session);
	if (plan->has_packer)
		packer_start(&recording->packer, recording->request, plan, recording->notes.path);
	recording->is_on = true;
	recording->start_time = clock_milliseconds();
	rolling_init(&recording->rolling, recording->request);
}

static void ask_for_restatement(struct live_recording *recording)
{
	__atomic_fetch_add(&recording->notes.state->restatement, 1, __ATOMIC_RELEASE);
}

static void prepare_snapshot(struct live_recording *recording)
{
	if (!recording->request->sample_bytes)
		return;
	ask_for_restatement(recording);
	poll(NULL, 0, RESTATEMENT_MILLISECONDS);
}

void live_recording_snapshot(struct live_recording *recording)
{
	if (recording->is_on)
		prepare_snapshot(recording);
	for (EACH_SESSION(session, recording))
		recording->outcome.has_failed |= !session_snapshot(*session);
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

/* The session daemon starts it for the first program, and outlives it without a word. */
static bool consumer_has_died(struct live_recording *recording)
{
	if (!recording->outcome.registered || clock_milliseconds() < recording->next_consumer_check)
		return false;
	recording->next_consumer_check = clock_milliseconds() + CONSUMER_CHECK_MILLISECONDS;
	return !daemon_has_consumer(&recording->user.daemon);
}

static void roll(struct live_recording *recording)
{
	if (recording->outcome.registered && rolling_is_due(&recording->rolling)) {
		metadata_stand_in_remove(&recording->backup, recording->request->output);
		if (rolling_rotate(&recording->rolling, &recording->user))
			ask_for_restatement(recording);
	}
	rolling_delete_oldest(&recording->rolling);
}

void live_recording_check(struct live_recording *recording)
{
	const struct request *request = recording->request;
	struct ring_usage usage;
	bool is_due = clock_milliseconds() >= recording->next_check;
	uint64_t delivered = 0, size, room;

	exec_census_read(&recording->census);
	if (!recording->is_on || (recording->has_ample_room && !is_due))
		return;
	if (is_due)
		recording->next_check = clock_milliseconds() + CHECK_MILLISECONDS;
	if (daemon_has_died(&recording->user.daemon) || consumer_has_died(recording))
		recording_end(recording, STOP_AT_DEAD_DAEMON, NULL);
	else if (packer_has_died(&recording->packer))
		recording_end(recording, STOP_AT_DEAD_PACKER, NULL);
	if (!recording->is_on)
		return;
	metadata_backup_update(&recording->backup, recording->buffers);
	usage = ring_files_measure(recording->buffers);
	recording->outcome.registered |= usage.count > 0;
	recording->outcome.has_events |= usage.has_stacks;
	if (is_due && request_rolls(request))
		roll(recording);
	if (recording->needs_stand_in)
		metadata_stand_in_update(&recording->backup, request->output);
	/* A flush moves a ring on by a whole sub-buffer, so its total is far above the trace's. */
	if (request->output)
		delivered = path_tree_size(request->output);
	else if (!request->snapshot)
		delivered = ring_files_delivered(recording->buffers, &recording->delivery);
	size = request->snapshot ? MAX(usage.written, delivered)
				 : delivered + usage.written - MIN(usage.written, usage.consumed);
	progress_show("recording", size);
	if (request->snapshot)
		return;
	/* A process that is stopped in the middle of an event is not dead. */
	if (is_due && !(request->pid && proc_is_stopped(request->pid)))
		torn_events_check(&recording->torn, recording->buffers);
	room = request->output ? path_free_space(request->output) : UINT64_MAX;
	recording->has_ample_room =
		room > AMPLE_ROOM && (!request->max_size || request->max_size > size + AMPLE_ROOM);
	if (request->max_size && size > request->max_size)
		recording_end(recording, STOP_AT_MAX_SIZE, NULL);
	else if (room < recording->disk_reserve + (size - delivered))
		recording_end(recording, STOP_AT_FULL_DISK, NULL);
}
