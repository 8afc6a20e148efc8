/* SPDX-License-Identifier: MIT */
/* Reports RLIMIT_AS and RLIMIT_DATA to record, since the tracer's memory counts against them. */
#include <errno.h>
#include <sys/resource.h>

#include "recorder/hooks/process/process_hooks.h"
#include "recorder/output/write_gate.h"

static bool is_limited(int resource)
{
	struct rlimit limit;

	return !getrlimit(resource, &limit) && limit.rlim_cur != RLIM_INFINITY;
}

/* If a vforked child sets a limit, the program that it execs reports the limit. */
void limits_notice(void)
{
	int saved_errno = errno;

	if (recording_link_state() && is_own_process() &&
	    (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA)))
		recording_link_remark(REMARK_MEMORY_LIMIT);
	errno = saved_errno;
}

static int after_change(int result, int resource, const void *limit)
{
	if (!result && limit && (resource == RLIMIT_AS || resource == RLIMIT_DATA))
		limits_notice();
	return result;
}

/* The limits pass through unread, so their width does not matter. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters */
#define HOOK_OF_SETTER(function, parameters, arguments) \
	static int(*real_##function) parameters; \
	static int hook_##function parameters \
	{ \
		return after_change(real_##function arguments, resource, limit); \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

HOOK_OF_SETTER(setrlimit, (int resource, const void *limit), (resource, limit))
HOOK_OF_SETTER(setrlimit64, (int resource, const void *limit), (resource, limit))
HOOK_OF_SETTER(prlimit, (int pid, int resource, const void *limit, void *old),
	       (pid, resource, limit, old))
HOOK_OF_SETTER(prlimit64, (int pid, int resource, const void *limit, void *old),
	       (pid, resource, limit, old))

const struct hook limit_hooks[] = {
	HOOK(setrlimit), HOOK(setrlimit64), HOOK(prlimit), HOOK(prlimit64), { 0 },
};
