#include "tool/record/attach/attachment.h"

#include <dirent.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "tool/coverage/obstacles.h"
#include "tool/plan/environment.h"
#include "tool/record/attach/admission.h"
#include "tool/record/attach/landmarks.h"
#include "tool/record/attach/proc_files.h"
#include "tool/record/attach/visit.h"
#include "tool/record/rescue/ring_files.h"
#include "tool/util/clock.h"
#include "tool/util/message.h"

#define PRELOAD_SETTING "LD_PRELOAD="

enum {
	JOINING_MILLISECONDS = 10000,
	LEAVING_MILLISECONDS = 3000,
	CHILD_MILLISECONDS = 300,
	/* lttng-ust may have just begun a pause of five seconds. */
	INVITATION_MILLISECONDS = 10000,
};

void attachment_init(struct attachment *attachment, pid_t pid, const struct plan *plan,
		     const struct process_reader *reader)
{
	*attachment = (struct attachment){ pid, (int) syscall(SYS_pidfd_open, pid, 0), reader };
	vector_for_each(name, &plan->preloads) {
		if (strcmp(*name, PRELOAD_LIBRARY) != 0 && strcmp(*name, PROVIDER_LIBRARY) != 0)
			message_fatal(
				"these events cannot go with --pid: they come from %s, which works only if it is preloaded. Start the program under record.",
				*name);
	}
	admission_check(pid, reader, plan_shared_memory(plan));
}

bool attachment_has_ended(const struct attachment *attachment)
{
	if (attachment->watcher < 0)
		return !*proc_status(attachment->pid, "VmSize:").text;
	return poll(&(struct pollfd){ attachment->watcher, POLLIN, 0 }, 1, 0) > 0;
}

static void fill_order(struct attach_order *order, const struct live_recording *recording,
		       const struct plan *plan)
{
	const struct request *request = recording->request;
	string_list settings =
		environment_for_program(plan, recording->user.daemon.home, recording->notes.path);

	*order = (struct attach_order){ .version = ATTACH_VERSION,
					.wants_heap = plan->has_heap,
					.wants_mappings = !!(request->sources & SOURCE_MAPPINGS),
					.wants_cpu = !!(request->sources & SOURCE_CPU),
					.sample_bytes = request->sample_bytes,
					.wait_page = landmarks_wait_page(request->pid) };
	snprintf(order->state_path, sizeof(order->state_path), "%s", recording->notes.path);
	vector_for_each(setting, &settings) {
		if (string_starts_with(*setting, PRELOAD_SETTING))
			snprintf(order->libraries, sizeof(order->libraries), "%s",
				 *setting + strlen(PRELOAD_SETTING));
	}
	strings_deinit(&settings);
}

static const char *explain_visit(enum visit_result result)
{
	if (result == VISIT_FOUND_NO_SAFE_POINT)
		return "for ten seconds, none of its threads was seen outside the allocator, the loader and libc's locks, with a whole stack and room on it.\nTry again, or start it under record";
	if (result == VISIT_COULD_NOT_LOAD)
		return "it could not load " PRELOAD_LIBRARY
		       ".\nCheck that it has a descriptor free and runs on this machine's glibc, and that AppArmor or SELinux lets it map our libraries";
	return "it ran another program, or did not come back from our call within a minute.\nTry again, or start it under record";
}

static const char *explain_answer(enum attach_answer answer)
{
	if (answer == ATTACH_BUSY)
		return "another record is recording it.\nEnd that one first, or read its trace while it runs";
	if (answer == ATTACH_CANNOT_SAMPLE)
		return "it has lttng-ust of its own, and an event in a signal handler would not be safe there.\nLeave out --cpu, or start it under record";
	if (answer == ATTACH_UNPREPARED)
		return "the tracer in it was started for another kind of recording, such as --compact or one without these events.\nLeave out --mmap, or restart the process";
	return "it has loaded another version of " PRELOAD_LIBRARY ".\nRestart it";
}

static bool await_invited(const struct attachment *attachment,
			  const struct live_recording *recording)
{
	int64_t deadline = clock_milliseconds() + INVITATION_MILLISECONDS;

	while (!ring_files_measure(recording->buffers).count) {
		if (clock_milliseconds() > deadline || attachment_has_ended(attachment))
			return false;
		poll(NULL, 0, 10);
	}
	return true;
}

/* It may have installed a filter since it joined. */
static enum visit_result order_to_leave(pid_t pid, const struct process_reader *reader,
					int patience)
{
	struct attach_order order = { .version = ATTACH_VERSION, .leaves = true };

	return admission_fears_seccomp(pid) ? VISIT_UNFINISHED
					    : visit_process(pid, reader, &order, patience);
}

void attachment_join(const struct attachment *attachment, const struct live_recording *recording,
		     const struct plan *plan)
{
	const int pid = attachment->pid;
	struct attach_order order;
	enum visit_result result;

	fill_order(&order, recording, plan);
	result = visit_process(pid, attachment->reader, &order, JOINING_MILLISECONDS);
	if (result != VISIT_ANSWERED)
		message_fatal("cannot record process %d: %s.", pid,
			      attachment_has_ended(attachment) ? "it has ended"
							       : explain_visit(result));
	if (order.answer == ATTACH_FAILED)
		message_fatal("process %d %s.\n%s", pid, obstacle_text(order.obstacle)->cause,
			      obstacle_text(order.obstacle)->cure);
	if (order.answer != ATTACH_DONE && order.answer != ATTACH_INVITED)
		message_fatal("cannot record process %d: %s.", pid, explain_answer(order.answer));
	if (order.answer == ATTACH_INVITED && !await_invited(attachment, recording)) {
		order_to_leave(pid, attachment->reader, LEAVING_MILLISECONDS);
		message_fatal(
			"cannot record process %d: it uses LTTng itself, and has no thread that still waits for a session daemon.\n"
			"Stop your own daemon, or make a session by hand: record --print-script shows how.",
			pid);
	}
}

void attachment_check_tracer(const struct attachment *attachment, struct trace_health *health)
{
	if (!proc_has_mapped(attachment->pid, PRELOAD_LIBRARY) &&
	    proc_has_mapped(attachment->pid, "[stack]"))
		trace_health_add_gap(
			health,
			"the process went on to run a program that has not loaded the tracer",
			"Record it again with --pid.");
}

/* They may have been orphaned, so they are known by the recording's files, which they have mapped.
 */
static void release_children(const struct attachment *attachment, const char *state_path)
{
	int64_t deadline = clock_milliseconds() + LEAVING_MILLISECONDS;
	DIR *processes = opendir("/proc");

	for (const struct dirent *entry;
	     processes && clock_milliseconds() < deadline && (entry = readdir(processes));) {
		pid_t pid = (pid_t) strtol(entry->d_name, NULL, 10);

		if (pid && pid != attachment->pid && proc_has_mapped(pid, state_path) &&
		    proc_has_mapped(pid, PRELOAD_LIBRARY))
			order_to_leave(pid, attachment->reader, CHILD_MILLISECONDS);
	}
	if (processes)
		closedir(processes);
}

void attachment_leave(struct attachment *attachment, const char *state_path)
{
	if (!attachment_has_ended(attachment) &&
	    order_to_leave(attachment->pid, attachment->reader, LEAVING_MILLISECONDS) ==
		    VISIT_FOUND_NO_SAFE_POINT &&
	    !attachment_has_ended(attachment))
		message_note(
			"process %d records nothing more, but was not at a safe point to give its buffers back. The next --pid frees them.",
			(int) attachment->pid);
	release_children(attachment, state_path);
	if (attachment->watcher >= 0)
		close(attachment->watcher);
	attachment->watcher = -1;
}
