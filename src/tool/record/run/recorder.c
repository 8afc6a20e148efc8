/* SPDX-License-Identifier: MIT */
#include "tool/record/run/recorder.h"

#include <unistd.h>

#include "tool/base/system/processors.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/record/attach/attachment.h"
#include "tool/record/coverage/remarks.h"
#include "tool/record/plan/environment.h"
#include "tool/record/run/live_recording.h"
#include "tool/record/run/program.h"
#include "tool/record/run/progress.h"
#include "tool/record/run/recording_end.h"

enum {
	TICK_MILLISECONDS = 20,
	/* How long descendants may outlive the command before we say so, or give up on them. */
	GRACE_MILLISECONDS = 1000,
};

/* Static, so that they are cleaned up however the tool exits. */
static struct live_recording recording;
static struct signals signals;
static pid_t owner;

struct watch {
	struct program program;
	int64_t end_time; /* of the command itself */
	int64_t asked_to_end_time;
	bool said_waiting;
	bool is_interrupted;
};

void outcome_deinit(struct outcome *outcome)
{
	trace_health_deinit(&outcome->health);
	free(outcome->daemon_error);
	vector_deinit(&outcome->users);
	strings_deinit(&outcome->modules);
	vector_for_each(file, &outcome->replaced_files)
		close(*file);
	vector_deinit(&outcome->replaced_files);
}

static void clean_up(void)
{
	if (getpid() != owner)
		return;
	live_recording_deinit(&recording);
	signals_deinit(&signals);
}

static void take_snapshot(void)
{
	if (!recording.is_on)
		return;
	live_recording_snapshot(&recording);
	progress_hide();
	if (!recording.outcome.has_failed)
		message_note("wrote a snapshot.");
}

/* Each check looks at a file for every CPU. */
static int tick_milliseconds(void)
{
	return TICK_MILLISECONDS + (int) possible_cpu_count();
}

/* Once the trace is finished, it can only be said. */
static void reap(struct program *program)
{
	struct trace_health *health = &recording.outcome.health;
	const size_t first = health->remarks.count;
	const bool had_ended = program->has_ended;

	program_reap(program);
	if (program->has_ended && !had_ended)
		remarks_add_death(&recording.notes, health, recording.request->command[0],
				  program->pid, program->wait_status);
	if (!recording.is_on)
		recording_say_remarks(health, first);
}

static void handle(struct watch *watch, const struct arrival *arrival)
{
	if (arrival->number == SIGCHLD) {
		reap(&watch->program);
	} else if (arrival->number == SIGUSR1 && recording.request->snapshot) {
		take_snapshot();
	} else if (arrival->number) {
		if (signal_asks_to_end(arrival->number)) {
			watch->asked_to_end_time = clock_milliseconds();
			watch->is_interrupted = watch->program.has_ended;
		}
		program_forward(&watch->program, arrival);
	}
}

static void say_waiting(const process_list *left)
{
	progress_hide();
	message_note("the command has ended, but %s (pid %d)%s still running. "
		     "Recording goes on until %s, or until Ctrl-C.",
		     left->items[0].name, (int) left->items[0].pid,
		     left->count > 1 ? " and others are" : " is",
		     left->count > 1 ? "they end" : "it ends");
}

/* Once the command has ended: whether to wait longer for what it left running. */
static bool waits_for(struct watch *watch, const process_list *left)
{
	int64_t now = clock_milliseconds();

	if (!watch->end_time)
		watch->end_time = now;
	if (!left->count || !recording.is_on || watch->is_interrupted)
		return false;
	if (now - watch->end_time < GRACE_MILLISECONDS)
		return true;
	if (watch->asked_to_end_time)
		return false;
	if (!watch->said_waiting)
		say_waiting(left);
	watch->said_waiting = true;
	return true;
}

/* We hold the command's place for a shell or a service manager, so we stay until it ends. */
static void leave_command(const struct watch *watch)
{
	live_recording_leave(&recording);
	if (!watch->program.has_ended)
		message_note("--duration is over, and the trace can be read. The command runs on.");
}

static void follow_in_kernel(const struct program *program)
{
	process_list processes = { 0 };

	if (recording.kernel.tracks_by_pid)
		processes = program_processes(program);
	kernel_session_follow(&recording.kernel, &processes);
	vector_deinit(&processes);
}

/* Returns the processes that are still running. */
static process_list watch_until_end(struct watch *watch)
{
	const int tick = tick_milliseconds();

	for (int64_t next_check = 0;;) {
		struct arrival arrival = signals_next(&signals, tick);

		handle(watch, &arrival);
		if (signals_insist_on_end()) {
			reap(&watch->program);
			return program_processes(&watch->program);
		}
		/* The last descendant is always our child by then, so its end brings a signal. */
		if (watch->program.has_ended &&
		    (arrival.number || !watch->said_waiting || !recording.is_on)) {
			process_list left = program_processes(&watch->program);

			if (!waits_for(watch, &left))
				return left;
			vector_deinit(&left);
		}
		if (clock_milliseconds() >= next_check) {
			live_recording_check(&recording);
			if (live_recording_is_time_up(&recording))
				leave_command(watch);
			if (recording.is_on && !watch->program.has_ended)
				follow_in_kernel(&watch->program);
			next_check = clock_milliseconds() + tick;
		}
	}
}

/* A signal that came while we were setting up has reached no program. */
static void exit_if_asked_to(void)
{
	for (struct arrival arrival; (arrival = signals_next(&signals, 0)).number;) {
		if (signal_asks_to_end(arrival.number))
			exit(128 + arrival.number);
	}
}

static void prepare(const struct request *request, const struct plan *plan)
{
	owner = getpid();
	atexit(clean_up);
	signals_init(&signals);
	live_recording_init(&recording, request, plan);
}

struct outcome recorder_run(const struct request *request, const struct plan *plan)
{
	struct watch watch = { 0 };
	struct outcome outcome;
	string_list settings;

	prepare(request, plan);
	settings = environment_for_program(plan, recording.user.daemon.home,
					   recording.notes.server.path);
	process_notes_expect(&recording.notes, request->command[0], &settings);
	program_init(&watch.program, request->command, &settings, &signals);
	strings_deinit(&settings);
	follow_in_kernel(&watch.program);
	exec_survey_init(&recording.survey, watch.program.pid);
	exit_if_asked_to();
	live_recording_start(&recording);
	program_ignore(&watch.program, recording.packer.pid);
	program_ignore(&watch.program, recording.notes.server.pid);

	recording.outcome.exec_error = program_run(&watch.program);
	recording.is_void = recording.outcome.exec_error;
	if (!recording.outcome.exec_error) {
		process_list left = watch_until_end(&watch);

		live_recording_stop(&recording, &left);
		vector_deinit(&left);
	}
	outcome = recording.outcome;
	outcome.status = watch.program.has_ended ? process_shell_status(watch.program.wait_status)
						 : 128 + SIGINT;
	program_deinit(&watch.program);
	clean_up();
	return outcome;
}

static void follow_attached_in_kernel(const struct attachment *attachment)
{
	process_list processes = { 0 };

	if (!recording.kernel.tracks_by_pid)
		return;
	processes = attachment_processes(attachment);
	kernel_session_follow(&recording.kernel, &processes);
	vector_deinit(&processes);
}

/* Signals are for us alone: the process has not asked for any. */
static void watch_attached(const struct attachment *attachment)
{
	while (recording.is_on && !live_recording_is_time_up(&recording) &&
	       !attachment_has_ended(attachment)) {
		struct arrival arrival = signals_next(&signals, tick_milliseconds());

		if (signal_asks_to_end(arrival.number))
			return;
		if (arrival.number == SIGUSR1 && recording.request->snapshot)
			take_snapshot();
		live_recording_check(&recording);
		if (recording.is_on)
			follow_attached_in_kernel(attachment);
	}
}

struct outcome recorder_attach(const struct request *request, const struct plan *plan,
			       const struct process_reader *reader,
			       void (*keep_modules)(const struct outcome *outcome))
{
	struct attachment attachment;
	struct outcome outcome;

	attachment_init(&attachment, request, plan, reader);
	prepare(request, plan);
	follow_attached_in_kernel(&attachment);
	exit_if_asked_to();
	live_recording_start(&recording);
	recording.is_void = true;
	attachment_join(&attachment, &recording);
	recording.is_void = false;
	recording.start_time = clock_milliseconds();
	if (request->output) {
		attachment_find_replaced_files(&attachment, &recording.outcome);
		live_recording_list_users(&recording);
		keep_modules(&recording.outcome);
	}
	attachment_say_recording(&attachment, request->duration);
	watch_attached(&attachment);
	if (recording.is_on) {
		if (request->sources & (SOURCE_HEAP | SOURCE_MAPPINGS | SOURCE_CPU | SOURCE_WAITS))
			attachment_close_accounts(&attachment, recording.notes.mapping_name);
		attachment_check_tracer(&attachment, &recording);
		attachment_check_ends(&attachment, &recording);
	}
	if (request->output)
		attachment_find_replaced_files(&attachment, &recording.outcome);
	live_recording_leave(&recording);
	attachment_leave(&attachment, recording.notes.mapping_name);
	outcome = recording.outcome;
	clean_up();
	return outcome;
}
