/* The ways to run another program. */
#include <alloca.h>
#include <fcntl.h>
#include <paths.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "inproc/output/output.h"
#include "inproc/output/write_gate.h"
#include "inproc/process/handover.h"
#include "inproc/process/process_hooks.h"
#include "inproc/process/seccomp.h"
#include "inproc/process/time/cpu_sampler.h"
#include "inproc/support/system.h"
#include "inproc/ust/lttng.h"

enum {
	/* More is mapped, and stays behind in a parent that has used vfork. */
	MAX_ROOM_ON_STACK = 8192
};

HOOKED(execve);
HOOKED(execvpe);
HOOKED(posix_spawn);
HOOKED(posix_spawnp);
HOOKED(system);
HOOKED(popen);

struct launch {
	int folder;
	const char *path;
	bool searches;
	char *const *arguments;
	int flags;
	/* For posix_spawn alone. */
	bool is_spawn;
	pid_t *pid;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
};

/* Returns only if the program did not start, or after a spawn: 0, or an error number. */
static int run(const struct launch *launch, char *const *environment)
{
	if (launch->is_spawn)
		return (launch->searches ? real_posix_spawnp : real_posix_spawn)(
			launch->pid, launch->path, launch->actions, launch->attributes,
			launch->arguments, environment);
	if (launch->searches)
		real_execvpe(launch->path, launch->arguments, environment);
	else if (launch->folder == AT_FDCWD && !launch->flags)
		real_execve(launch->path, launch->arguments, environment);
	else
		syscall(SYS_execveat, launch->folder, launch->path, launch->arguments, environment,
			launch->flags);
	return errno;
}

/* Shells try each folder of PATH in turn, so the process is only ended for a file that is there. */
static int end_and_run(const struct launch *launch, char *const *environment, bool is_runnable)
{
	bool is_ending = !launch->is_spawn && is_runnable && is_own_process();
	int error;

	if (is_ending) {
		write_gate_close(GATE_PAUSED);
		cpu_sampler_end_process();
		output_end_process(ENDING_EXEC);
		lttng_end(false);
	}
	error = run(launch, environment);
	if (is_ending)
		process_resume();
	return error;
}

static void check_launch(struct exec_check *check, const struct launch *launch)
{
	*check = (struct exec_check){ 0 };
	write_gate_notice_fork(false);
	if (write_gate_is_stopped() || seccomp_bars_start())
		check->is_runnable = true;
	else if (launch->searches)
		exec_check_command(check, launch->path);
	else
		exec_check_file(check, launch->folder, launch->path);
}

static int launch_program(const struct launch *launch, char *const *environment)
{
	const char *name = *launch->path || !launch->arguments ? launch->path : *launch->arguments;
	size_t size = handover_room(environment);
	int saved_errno = errno, error;
	struct handover handover;
	struct exec_check check;
	void *room;

	check_launch(&check, launch);
	errno = saved_errno;
	if (!recording_link_hands_over())
		return end_and_run(launch, environment, check.is_runnable);
	room = size <= MAX_ROOM_ON_STACK ? alloca(size) : pages_map(size);
	handover_begin(&handover, &check, name ?: "",
		       launch->is_spawn || seccomp_bars_start() ? 0 : system_call(SYS_getpid),
		       launch->arguments, environment);
	error = end_and_run(launch,
			    room ? handover_environment(&handover, environment, room) : environment,
			    check.is_runnable);
	if (error)
		handover_cancel(&handover);
	if (room && size > MAX_ROOM_ON_STACK)
		pages_unmap(room, size);
	return error;
}

static int exec(const struct launch *launch, char *const *environment)
{
	errno = launch->path ? launch_program(launch, environment) : EFAULT;
	return -1;
}

int exec_at(int folder, const char *path, char *const *arguments, char *const *environment,
	    int flags)
{
	return exec(
		&(struct launch){
			.folder = folder, .path = path, .arguments = arguments, .flags = flags },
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
	static int name(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, \
			const posix_spawnattr_t *attributes, char *const *arguments, \
			char *const *environment) \
	{ \
		return launch_program(&(struct launch){ AT_FDCWD, path, does_search, arguments, 0, \
							true, pid, actions, attributes }, \
				      environment); \
	}

SPAWN(hook_posix_spawn, false)
SPAWN(hook_posix_spawnp, true)

/* system and popen take no environment. Only if the process's own will not do, we lend it one. */
struct lent_environment {
	char **own, **lent;
	size_t size;
};

static struct lent_environment lend_environment(void)
{
	struct lent_environment loan = { .own = environ };
	int saved_errno = errno;
	struct handover handover;
	struct exec_check check;
	void *room;

	if (!recording_link_hands_over())
		return loan;
	check_launch(&check, &(struct launch){ .folder = AT_FDCWD, .path = _PATH_BSHELL });
	handover_begin(&handover, &check, NULL, 0, (char *[]){ NULL }, environ);
	if (handover.obstacle && check.is_runnable)
		recording_add_note(recording_link.state, handover.obstacle, 0, _PATH_BSHELL);
	loan.size = handover_room(environ);
	if (!handover_is_idle(&handover, environ) && (room = pages_map(loan.size)))
		environ = loan.lent = handover_environment(&handover, environ, room);
	errno = saved_errno;
	return loan;
}

/* If another thread has changed the environment meanwhile, its copy needs our strings. */
static void take_back(const struct lent_environment *loan)
{
	if (loan->lent && environ == loan->lent) {
		environ = loan->own;
		if (is_single_threaded())
			pages_unmap(loan->lent, loan->size);
	}
}

static int hook_system(const char *command)
{
	struct lent_environment loan = lend_environment();
	int status = real_system(command);

	take_back(&loan);
	return status;
}

static FILE *hook_popen(const char *command, const char *mode)
{
	struct lent_environment loan = lend_environment();
	FILE *stream = real_popen(command, mode);

	take_back(&loan);
	return stream;
}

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
	HOOK(system),
	HOOK(popen),
	{ 0 },
};
