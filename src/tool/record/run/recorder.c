/* SPDX-License-Identifier: MIT */
#include "tool/record/run/recorder.h"

#include <unistd.h>

#include "tool/base/system/last_trace.h"
#include "tool/base/system/processors.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/base/util/progress.h"
#include "tool/record/attach/attachment.h"
#include "tool/record/coverage/remarks.h"
#include "tool/record/plan/environment.h"
#include "tool/record/run/cache_modules.h"
#include "tool/record/run/live_recording.h"
#include "tool/record/run/program.h"
#include "tool/record/run/recording_end.h"
#include "tool/symbol/running_process.h"

enum {
	TICK_MILLISECONDS = 20,
	/* How long descendants may outlive the command before we say so, or give up on them. */
	GRACE_MILLISECONDS = 1000,
};

/* Static, so that they are cleaned up even if the tool runs out of memory and exits. */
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

int outcome_exit_status(const struct outcome *outcome)
{
	if (outcome->setup_signal)
		return 128 + outcome->setup_signal;
	return !outcome->is_set_up || outcome->has_failed ? STATUS_OWN_FAILURE : outcome->status;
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

/* If the command dies after the trace is finished, the remark can only be printed. */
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

/* Takes the program or the attachment, and NULL for the other. Only the first call can fail. */
static bool follow_in_kernel(const struct program *program, const struct attachment *attachment)
{
	process_list processes = { 0 };
	bool ok;

	if (recording.kernel.tracks_by_pid)
		processes = program ? program_processes(program) : attachment_processes(attachment);
	ok = kernel_session_follow(&recording.kernel, &processes);
	vector_deinit(&processes);
	return ok;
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
				follow_in_kernel(&watch->program, NULL);
			next_check = clock_milliseconds() + tick;
		}
	}
}

/* Starts the sessions, unless a signal has asked us to end. No program can have got that signal. */
static bool start(void)
{
	for (struct arrival arrival; (arrival = signals_next(&signals, 0)).number;) {
		if (signal_asks_to_end(arrival.number)) {
			recording.outcome.setup_signal = arrival.number;
			return false;
		}
	}
	return live_recording_start(&recording);
}

static bool prepare(const struct request *request, const struct plan *plan)
{
	return signals_init(&signals) && live_recording_init(&recording, request, plan);
}

/* Forks the command's process, which waits for program_run. */
static bool prepare_program(struct program *program, char *const *command)
{
	char *preload = environment_preload(recording.plan, recording.user.daemon.home);
	string_list settings = { 0 };
	bool ok;

	if (!preload)
		return false;
	strings_add_unique(&settings, "LD_PRELOAD=%s", preload);
	strings_add_unique(&settings, RECORDING_VARIABLE "=%s", recording.notes.server.path);
	process_notes_expect(&recording.notes, command[0], &settings);
	ok = program_init(program, command, &settings, &signals) && follow_in_kernel(program, NULL);
	if (ok)
		exec_survey_init(&recording.survey, program->pid);
	strings_deinit(&settings);
	free(preload);
	return ok;
}

static void record_command(const struct request *request, const struct plan *plan)
{
	struct outcome *outcome = &recording.outcome;
	struct watch watch = { 0 };

	if (prepare(request, plan) && prepare_program(&watch.program, request->command) &&
	    start()) {
		outcome->is_set_up = true;
		program_ignore(&watch.program, recording.packer.pid);
		program_ignore(&watch.program, recording.notes.server.pid);
		outcome->exec_error = program_run(&watch.program);
		recording.is_void = outcome->exec_error;
	}
	if (outcome->is_set_up && !outcome->exec_error) {
		process_list left = watch_until_end(&watch);

		live_recording_stop(&recording, &left);
		vector_deinit(&left);
	}
	outcome->status = watch.program.has_ended ? process_shell_status(watch.program.wait_status)
						  : 128 + SIGINT;
	program_deinit(&watch.program);
}

/* No signal is forwarded: we did not start these processes. */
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
			follow_in_kernel(NULL, attachment);
	}
}

static void record_processes(struct attachment *attachment, const struct request *request,
			     const struct plan *plan)
{
	if (!attachment_init(attachment, request, plan, &running_process_reader) ||
	    !prepare(request, plan) || !follow_in_kernel(NULL, attachment) || !start())
		return;
	recording.is_void = !attachment_join(attachment, &recording);
	if (recording.is_void)
		return;
	recording.outcome.is_set_up = true;
	recording.start_time = clock_milliseconds();
	if (request->output) {
		attachment_find_replaced_files(attachment, &recording.outcome);
		live_recording_list_users(&recording);
		/* So that the trace has its names while it is still being recorded. */
		cache_modules_of(&recording.outcome);
	}
	attachment_say_recording(attachment, request->duration);
	watch_attached(attachment);
	if (recording.is_on) {
		if (ANY_SOURCE(request->sources, writes_totals))
			attachment_close_accounts(attachment, recording.notes.mapping_name);
		attachment_check_tracer(attachment, &recording);
		attachment_check_ends(attachment, &recording);
	}
	if (request->output)
		attachment_find_replaced_files(attachment, &recording.outcome);
	live_recording_leave(&recording);
	attachment_leave(attachment, recording.notes.mapping_name);
}

struct outcome recorder_run(const struct request *request, const struct plan *plan)
{
	struct attachment attachment = { 0 };
	struct outcome outcome;

	owner = getpid();
	atexit(clean_up);
	if (request->pids.count)
		record_processes(&attachment, request, plan);
	else
		record_command(request, plan);
	attachment_deinit(&attachment);
	outcome = recording.outcome;
	clean_up();
	return outcome;
}

void recorder_remember(const struct request *request, const struct outcome *outcome)
{
	if (request->output && !request->is_trace_temporary)
		last_trace_remember(request->output);
	if (outcome->has_events)
		cache_modules_of(outcome);
}
