/* SPDX-License-Identifier: MIT */
/* Hooks on the exec and posix_spawn families. They pass the recording on through handover.h. */
#include <alloca.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>

#include "common/system/system.h"
#include "recorder/hooks/process/handover.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/output/output.h"
#include "recorder/output/write_gate.h"
#include "recorder/ust/lttng.h"

enum {
	MAX_ROOM_ON_STACK = 8192
};

HOOKED(execve);
HOOKED(execvpe);
HOOKED(posix_spawn);
HOOKED(posix_spawnp);

/* glibc has these from 2.39 on. They return a file descriptor where posix_spawn returns a pid. */
static __typeof__(&posix_spawn) real_pidfd_spawn, real_pidfd_spawnp;

struct launch {
	int directory;
	const char *path;
	bool searches;
	char *const *arguments;
	int flags;
	/* These members are set only for the posix_spawn family. */
	__typeof__(&posix_spawn) spawn;
	pid_t *pid;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
};

/* Returns 0 or an error number. An exec returns only if it has failed. */
static int run(const struct launch *launch, char *const *environment)
{
	if (launch->spawn)
		return launch->spawn(launch->pid, launch->path, launch->actions, launch->attributes,
				     launch->arguments, environment);
	if (launch->searches)
		real_execvpe(launch->path, launch->arguments, environment);
	else if (launch->directory == AT_FDCWD && !launch->flags)
		real_execve(launch->path, launch->arguments, environment);
	else
		syscall(SYS_execveat, launch->directory, launch->path, launch->arguments,
			environment, launch->flags);
	return errno;
}

/*
 * Shells try to exec in each directory of PATH in turn, so the end of the process is recorded only
 * if the file exists and is executable.
 */
static int end_and_run(const struct launch *launch, char *const *environment, bool is_runnable)
{
	bool is_ending =
		!launch->spawn && is_runnable && !seccomp_bars_vforked_child() && is_own_process();
	int error;

	if (is_ending) {
		write_gate_close(GATE_PAUSED);
		process_emit_totals();
		output_end_process(ENDING_EXEC);
		lttng_end(false);
	}
	error = run(launch, environment);
	if (is_ending)
		process_resume();
	return error;
}

void exec_check_launch(struct exec_check *check, int directory, const char *path, bool searches)
{
	*check = (struct exec_check){ 0 };
	write_gate_notice_fork(false);
	if (write_gate_is_stopped() || seccomp_bars_start())
		check->is_runnable = true;
	else if (searches)
		exec_check_command(check, path);
	else
		exec_check_file(check, directory, path);
}

/*
 * Memory for an environment that is too large for the stack. A vforked child cannot unmap it after
 * a successful exec, so the parent unmaps it at its next launch.
 */
struct mapped_room {
	struct mapped_room *next;
	size_t size;
	int pid; /* the process that uses the memory, or 0 once it is done */
	char *words[];
};

static struct mapped_room *mapped_rooms;

static void list_room(struct mapped_room *room)
{
	room->next = load_relaxed(&mapped_rooms);
	while (!__atomic_compare_exchange_n(&mapped_rooms, &room->next, room, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		continue;
}

static void unmap_unused_rooms(void)
{
	for (struct mapped_room *next,
	     *room = __atomic_exchange_n(&mapped_rooms, NULL, __ATOMIC_ACQUIRE);
	     room; room = next) {
		const long pid = load_acquire(&room->pid);

		next = room->next;
		if (pid && system_call(SYS_tgkill, pid, pid, 0L) != -ESRCH)
			list_room(room);
		else
			pages_unmap(room, room->size);
	}
}

static struct mapped_room *map_room(size_t size)
{
	struct mapped_room *room = pages_map(sizeof(*room) + size);

	if (!room)
		return NULL;
	room->size = sizeof(*room) + size;
	if (!write_gate_is_stopped() && !seccomp_bars_vforked_child()) {
		unmap_unused_rooms();
		room->pid = getpid();
		list_room(room);
	}
	return room;
}

static void release_room(struct mapped_room *room)
{
	if (room->pid)
		store_release(&room->pid, 0);
	else
		pages_unmap(room, room->size);
}

static int launch_program(const struct launch *launch, char *const *environment)
{
	const char *name = *launch->path || !launch->arguments ? launch->path : *launch->arguments;
	size_t size = handover_room(environment);
	int saved_errno = errno, error;
	struct handover handover;
	struct exec_check check;
	struct mapped_room *mapped = NULL;
	void *room = NULL;

	exec_check_launch(&check, launch->directory, launch->path, launch->searches);
	errno = saved_errno;
	if (!recording_link_hands_over())
		return end_and_run(launch, environment, check.is_runnable);
	if (size <= MAX_ROOM_ON_STACK)
		room = alloca(size);
	else if ((mapped = map_room(size)))
		room = mapped->words;
	handover_begin(&handover, &check, name ?: "",
		       launch->spawn || seccomp_bars_start() ? 0 : system_call(SYS_getpid),
		       launch->arguments, environment);
	error = end_and_run(launch,
			    room ? handover_environment(&handover, environment, room) : environment,
			    check.is_runnable);
	if (error)
		handover_cancel(&handover);
	if (mapped)
		release_room(mapped);
	return error;
}

static int exec(const struct launch *launch, char *const *environment)
{
	errno = launch->path ? launch_program(launch, environment) : EFAULT;
	return -1;
}

int exec_at(int directory, const char *path, char *const *arguments, char *const *environment,
	    int flags)
{
	return exec(&(struct launch){ .directory = directory,
				      .path = path,
				      .arguments = arguments,
				      .flags = flags },
		    environment);
}

static int hook_execve(const char *path, char *const *arguments, char *const *environment)
{
	return exec_at(AT_FDCWD, path, arguments, environment, 0);
}

static int hook_execv(const char *path, char *const *arguments)
{
	return hook_execve(path, arguments, environ);
}

static int hook_fexecve(int file, char *const *arguments, char *const *environment)
{
	if (file >= 0 && arguments && environment)
		return exec_at(file, "", arguments, environment, AT_EMPTY_PATH);
	errno = EINVAL;
	return -1;
}

static int hook_execvpe(const char *name, char *const *arguments, char *const *environment)
{
	return exec(&(struct launch){ .path = name, .searches = true, .arguments = arguments },
		    environment);
}

static int hook_execvp(const char *name, char *const *arguments)
{
	return hook_execvpe(name, arguments, environ);
}

static size_t count_arguments(const char *first, va_list *rest)
{
	size_t count = 0;
	va_list copy;

	va_copy(copy, *rest);
	for (const char *each = first; each; each = va_arg(copy, const char *))
		count++;
	va_end(copy);
	return count;
}

#define EXEC_OF_LIST(name, with_array, environment) \
	static int name(const char *path, const char *first, ...) \
	{ \
		char *const *chosen; \
		char **arguments; \
		va_list rest; \
\
		va_start(rest, first); \
		arguments = alloca((count_arguments(first, &rest) + 1) * sizeof(*arguments)); \
		arguments[0] = (char *) first; \
		for (size_t i = 0; arguments[i]; i++) \
			arguments[i + 1] = va_arg(rest, char *); \
		chosen = (environment); \
		va_end(rest); \
		return with_array(path, arguments, chosen); \
	}

EXEC_OF_LIST(hook_execl, hook_execve, environ)
EXEC_OF_LIST(hook_execle, hook_execve, va_arg(rest, char *const *))
EXEC_OF_LIST(hook_execlp, hook_execvpe, environ)

#define SPAWN(name, does_search) \
	static int hook_##name(pid_t *pid, const char *path, \
			       const posix_spawn_file_actions_t *actions, \
			       const posix_spawnattr_t *attributes, char *const *arguments, \
			       char *const *environment) \
	{ \
		return launch_program(&(struct launch){ AT_FDCWD, path, does_search, arguments, 0, \
							real_##name, pid, actions, attributes }, \
				      environment); \
	}

SPAWN(posix_spawn, false)
SPAWN(posix_spawnp, true)
SPAWN(pidfd_spawn, false)
SPAWN(pidfd_spawnp, true)

const struct hook exec_hooks[] = {
	HOOK(execve),
	HOOK(execvpe),
	REPLACEMENT(execv),
	REPLACEMENT(execvp),
	REPLACEMENT(execl),
	REPLACEMENT(execle),
	REPLACEMENT(execlp),
	REPLACEMENT(fexecve),
	{ .name = "execveat", .replacement = exec_at },
	HOOK(posix_spawn),
	HOOK(posix_spawnp),
	HOOK(pidfd_spawn),
	HOOK(pidfd_spawnp),
	{ 0 },
};
