/* SPDX-License-Identifier: MIT */
/*
 * Hooks on the wait family. They report to record each child that died of a signal, which only the
 * child's parent can learn.
 */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/time/time64.h"
#include "recorder/link/recording_link.h"

HOOKED(waitid);

/* SIGPIPE is ignored, because it is the normal end of a command in a pipeline. */
static void note_death(pid_t child, int number)
{
	struct shared_state *state = recording_link_state();

	if (state && number != SIGPIPE)
		recording_add_remark(state, REMARK_CHILD_DIED + number, child,
				     recording_link.program);
}

void child_ends_notice(pid_t child, int status)
{
	if (child >= 0 && status != -1 && WIFSIGNALED(status))
		note_death(child, WTERMSIG(status));
}

/* If the program passes NULL for the status, we pass a variable of our own. */
#define HOOK_OF_WAIT(symbol, function, parameters, arguments) \
	HOOKED_AS(symbol, function); \
	static pid_t hook_##symbol parameters \
	{ \
		int own_status, *place = status ?: &own_status; \
		pid_t child = real_##symbol arguments; \
\
		if (child > 0) \
			child_ends_notice(child, *place); \
		return child; \
	}

HOOK_OF_WAIT(wait, wait, (int *status), (place))
HOOK_OF_WAIT(waitpid, waitpid, (pid_t pid, int *status, int options), (pid, place, options))
WITH_TIME64(HOOK_OF_WAIT, __wait3_time64, wait3, (int *status, int options, struct rusage *usage),
	    (place, options, usage))
WITH_TIME64(HOOK_OF_WAIT, __wait4_time64, wait4,
	    (pid_t pid, int *status, int options, struct rusage *usage),
	    (pid, place, options, usage))

static int hook_waitid(idtype_t kind, id_t id, siginfo_t *info, int options)
{
	int result = real_waitid(kind, id, info, options);

	if (!result && info && !(options & WNOWAIT) && info->si_pid &&
	    (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED))
		note_death(info->si_pid, info->si_status);
	return result;
}

const struct hook child_end_hooks[] = {
	HOOK(wait),
	HOOK(waitpid),
	HOOK_WITH_TIME64(__wait3_time64, wait3),
	HOOK_WITH_TIME64(__wait4_time64, wait4),
	HOOK(waitid),
	{ 0 },
};
