/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/attachment.h"

#include <dirent.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/hash.h"
#include "common/format/tracer_library.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/record/attach/process_modules.h"
#include "tool/record/attach/visit.h"
#include "tool/record/coverage/obstacles.h"
#include "tool/record/coverage/remarks.h"
#include "tool/record/plan/environment.h"

enum {
	LEAVING_MILLISECONDS = 3000,
	CHILD_MILLISECONDS = 300,
	/* A process may fork until it has joined, and that child may too. */
	MOST_ROUNDS = 8,
	MOST_OPEN_FILES = 4096,
};

static const struct candidate *find_member(const struct attachment *attachment, pid_t pid)
{
	vector_for_each(member, &attachment->members) {
		if (member->pid == pid)
			return member;
	}
	return NULL;
}

static void add_member(struct attachment *attachment, pid_t pid, bool is_named,
		       const struct plan *plan)
{
	vector_push(&attachment->members,
		    (struct candidate){
			    .pid = pid,
			    .name = xstrdup(proc_status(pid, "Name:").text),
			    .is_named = is_named,
			    .watcher = is_named ? (int) syscall(SYS_pidfd_open, pid, 0) : -1,
			    .refusal = admission_check(pid, attachment->reader, attachment->library,
						       plan_shared_memory(plan)) });
}

bool attachment_init(struct attachment *attachment, const struct request *request,
		     const struct plan *plan, const struct process_reader *reader)
{
	*attachment = (struct attachment){ .reader = reader,
					   .library = request->is_packed ? RECORDER_LIBRARY
									 : PRELOAD_LIBRARY };
	/* We open a file for each module, and start no command that would inherit the limits. */
	process_lift_limits();
	vector_for_each(name, &plan->preloads) {
		if (!is_hook_library(*name) && strcmp(*name, PROVIDER_LIBRARY) != 0)
			return message_failure(
				"these events cannot go with --pid: they come from %s, which works only if it is preloaded. Start the program under record.",
				*name);
	}
	vector_for_each(pid, &request->pids) {
		if (!find_member(attachment, *pid))
			add_member(attachment, *pid, true, plan);
	}
	vector_for_each(member, &attachment->members) {
		if (member->refusal.cause) {
			refusal_print(member->pid, member->refusal);
			return false;
		}
	}
	return true;
}

/* We may be a descendant ourselves, as of a shell that is being recorded. */
process_list attachment_processes(const struct attachment *attachment)
{
	const process_list ourselves = { &(struct running_process){ .pid = getpid() }, 1, 1 };
	process_list all = { 0 };

	vector_for_each(member, &attachment->members) {
		process_list below = { 0 };

		if (member->is_named) {
			vector_push(&all, (struct running_process){ .pid = member->pid });
			below = process_descendants_of(member->pid, &ourselves);
		}
		vector_for_each(process, &below)
			vector_push(&all, *process);
		vector_deinit(&below);
	}
	return all;
}

static bool has_ended(const struct candidate *member)
{
	if (member->watcher < 0)
		return proc_has_ended(member->pid);
	return poll(&(struct pollfd){ member->watcher, POLLIN, 0 }, 1, 0) > 0;
}

bool attachment_has_ended(const struct attachment *attachment)
{
	vector_for_each(member, &attachment->members) {
		if (member->is_named && !has_ended(member))
			return false;
	}
	return true;
}

/* A child that was forked after its parent had joined has the recording's file already. */
static void add_new_descendants(struct attachment *attachment,
				const struct live_recording *recording)
{
	process_list all = attachment_processes(attachment);

	vector_for_each(process, &all) {
		if (!process->is_zombie && !find_member(attachment, process->pid) &&
		    !proc_has_mapped(process->pid, recording->notes.mapping_name))
			add_member(attachment, process->pid, false, recording->plan);
	}
	vector_deinit(&all);
}

static void add_gap(struct live_recording *recording, const struct candidate *member,
		    const struct obstacle_text *text)
{
	char *cause = xformat("%s (pid %d) %s", member->name, (int) member->pid, text->cause);

	(text->is_whole_process ? trace_health_add_missing_process : trace_health_add_gap)(
		&recording->outcome.health, cause, text->cure);
	free(cause);
}

static void name_refused(struct live_recording *recording, const struct candidate *member)
{
	char *cause = xformat("could not be recorded: %s", member->refusal.cause);

	add_gap(recording, member, &(struct obstacle_text){ cause, member->refusal.cure, true });
	free(cause);
}

/* Returns false if the process was named by the user and has been refused. */
static bool report_joining(struct live_recording *recording, const struct candidate *member)
{
	if (member->refusal.cause && member->is_named) {
		refusal_print(member->pid, member->refusal);
		return false;
	}
	if (member->refusal.cause && !has_ended(member) && !proc_has_ended(member->pid))
		name_refused(recording, member);
	else if (member->is_unheard)
		add_gap(recording, member, obstacle_text(OBSTACLE_TRACEPOINTS_UNHEARD));
	return true;
}

bool attachment_join(struct attachment *attachment, struct live_recording *recording)
{
	const struct joining joining = { recording, attachment->reader, attachment->library,
					 environment_preload(recording->plan,
							     recording->user.daemon.home) };
	const candidate_list *members = &attachment->members;
	bool ok = joining.preload;

	for (size_t round = 0, done = 0; ok && done < members->count; round++) {
		ok = joining_run(members->items + done, members->count - done, &joining);
		while (ok && done < members->count)
			ok = report_joining(recording, &members->items[done++]);
		if (ok && round < MOST_ROUNDS)
			add_new_descendants(attachment, recording);
	}
	free(joining.preload);
	if (!ok) {
		process_notes_end(&recording->notes);
		attachment_leave(attachment, recording->notes.mapping_name);
	}
	return ok;
}

void attachment_say_recording(const struct attachment *attachment, bool has_duration)
{
	size_t named = 0, joined = 0;
	char *others;

	vector_for_each(member, &attachment->members) {
		named += member->is_named;
		joined += !member->refusal.cause;
	}
	others = joined > 1 ? xformat(" and %zu more", joined - 1) : xstrdup("");
	message_note("recording process %d%s, until %s.", (int) attachment->members.items[0].pid,
		     others,
		     has_duration ? "--duration is over"
		     : named > 1  ? "they end or until Ctrl-C"
				  : "it ends or until Ctrl-C");
	free(others);
}

void attachment_check_tracer(const struct attachment *attachment, struct live_recording *recording)
{
	static const struct obstacle_text lost_tracer = {
		"went on to run a program that has not loaded the tracer",
		"Record it again with --pid.", false
	};

	vector_for_each(member, &attachment->members) {
		if (member->refusal.cause || !proc_has_mapped(member->pid, "[stack]"))
			continue;
		if (!proc_has_mapped(member->pid, attachment->library))
			add_gap(recording, member, &lost_tracer);
		else if (recording->plan->has_tracepoints && !member->needs_session &&
			 proc_has_mapped(member->pid, LTTNG_UST_LIBRARY) &&
			 !proc_has_mapped(member->pid, PROVIDER_LIBRARY))
			add_gap(recording, member, obstacle_text(OBSTACLE_TRACEPOINTS_UNHEARD));
	}
}

static void hold_files_of(struct attachment *attachment, pid_t pid)
{
	mapping_list mappings = proc_mappings(pid);
	process_module_list modules = process_modules_open(pid, &mappings, false);

	vector_for_each(module, &modules) {
		struct stat status;

		if (attachment->files.count < MOST_OPEN_FILES && !fstat(module->file, &status) &&
		    !(*hash_map_slot(&attachment->held_inodes,
				     hash_pair(status.st_dev, status.st_ino)))++) {
			vector_push(&attachment->files, module->file);
			module->file = -1;
		}
	}
	process_modules_close(&modules);
	proc_mappings_deinit(&mappings);
}

void attachment_find_replaced_files(struct attachment *attachment, struct outcome *outcome)
{
	size_t kept = 0;

	vector_for_each(member, &attachment->members) {
		if (!member->refusal.cause && !has_ended(member))
			hold_files_of(attachment, member->pid);
	}
	vector_for_each(file, &attachment->files) {
		struct stat status;
		char *link = xformat("/proc/self/fd/%d", *file), *path = realpath(link, NULL);

		/*
		 * Check the path, since a file that has other links may still have lost this one.
		 */
		if (!path || stat(path, &status))
			vector_push(&outcome->replaced_files, *file);
		else
			attachment->files.items[kept++] = *file;
		free(path);
		free(link);
	}
	attachment->files.count = kept;
}

/* As linux/pidfd.h has it from Linux 6.15 on. */
struct ended_process {
	uint64_t mask, cgroup;
	uint32_t ids[11];
	int32_t wait_status;
};

#define GET_PROCESS_INFO _IOWR(0xff, 11, struct ended_process)
#define INFO_HAS_EXIT 8

/* Before Linux 6.15, the status is available only until the parent reaps the process. */
static int wait_status_of(const struct candidate *member)
{
	struct ended_process info = { .mask = INFO_HAS_EXIT };
	struct running_process process;

	if (process_read(member->pid, &process) && process.is_zombie)
		return process.wait_status;
	return !ioctl(member->watcher, GET_PROCESS_INFO, &info) && info.mask & INFO_HAS_EXIT
		       ? info.wait_status
		       : 0;
}

void attachment_check_ends(const struct attachment *attachment, struct live_recording *recording)
{
	vector_for_each(member, &attachment->members) {
		if (member->is_named && has_ended(member))
			remarks_add_death(&recording->notes, &recording->outcome.health,
					  member->name, member->pid, wait_status_of(member));
	}
}

/* The process may have installed a seccomp filter since it joined. */
static enum visit_result give_order(const struct attachment *attachment, pid_t pid,
				    enum attach_step step, int patience)
{
	struct attach_order order = { .version = ATTACH_VERSION, .step = step };

	return admission_fears_seccomp(pid) ? VISIT_UNFINISHED
					    : visit_process(pid, attachment->reader,
							    attachment->library, &order, patience);
}

static bool is_holding_pool(const struct attachment *attachment, pid_t pid, const char *pool_name)
{
	return proc_has_mapped(pid, pool_name) && proc_has_mapped(pid, attachment->library);
}

void attachment_close_accounts(const struct attachment *attachment, const char *pool_name)
{
	vector_for_each(member, &attachment->members) {
		if (is_holding_pool(attachment, member->pid, pool_name))
			give_order(attachment, member->pid, ATTACH_CLOSE_ACCOUNTS,
				   CHILD_MILLISECONDS);
	}
}

/* New children may have been orphaned, so they are recognised by their mapping of the pool. */
static void release_new_children(const struct attachment *attachment, const char *pool_name)
{
	int64_t deadline = clock_milliseconds() + LEAVING_MILLISECONDS;
	DIR *processes = opendir("/proc");

	for (const struct dirent *entry;
	     processes && clock_milliseconds() < deadline && (entry = readdir(processes));) {
		pid_t pid = (pid_t) strtol(entry->d_name, NULL, 10);

		if (pid && !find_member(attachment, pid) &&
		    is_holding_pool(attachment, pid, pool_name))
			give_order(attachment, pid, ATTACH_LEAVE, CHILD_MILLISECONDS);
	}
	if (processes)
		closedir(processes);
}

void attachment_leave(const struct attachment *attachment, const char *pool_name)
{
	vector_for_each(member, &attachment->members) {
		if (is_holding_pool(attachment, member->pid, pool_name) &&
		    give_order(attachment, member->pid, ATTACH_LEAVE,
			       member->is_named ? LEAVING_MILLISECONDS : CHILD_MILLISECONDS) ==
			    VISIT_FOUND_NO_SAFE_POINT &&
		    !has_ended(member))
			message_note(
				"process %d records nothing more, but was not at a safe point to give its buffers back. The next --pid frees them.",
				(int) member->pid);
	}
	release_new_children(attachment, pool_name);
}

void attachment_deinit(struct attachment *attachment)
{
	vector_for_each(member, &attachment->members) {
		if (member->watcher >= 0)
			close(member->watcher);
		free(member->name);
		free(member->refusal.cause);
	}
	vector_deinit(&attachment->members);
	vector_for_each(file, &attachment->files)
		close(*file);
	vector_deinit(&attachment->files);
	hash_map_deinit(&attachment->held_inodes);
}
