/* SPDX-License-Identifier: MIT */
/*
 * Hooks on the calls that change a process's ids and namespaces. A process that permanently becomes
 * another user moves to that user's pool. lttng-ust caches the ids and namespaces for its contexts,
 * so it is notified of each change.
 */
#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <sched.h>
#include <sys/param.h>
#include <unistd.h>

#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/link/pool_change.h"
#include "recorder/output/write_gate.h"
#include "recorder/ust/lttng.h"
#include "recorder/ust/lttng_threads.h"
#include "recorder/ust/lttng_user.h"

/* lttng_ust_after_unshare also resets the cached user and group ids. */
static int note_change(int result)
{
	if (lttng.provider)
		lttng.after_unshare();
	return result;
}

/* The kernel refuses some namespaces to a process with several threads. */
static int note_namespace(int result)
{
	if (result && errno == EINVAL)
		lttng_threads_take_blame();
	return note_change(result);
}

uid_t credentials_begin_change(uid_t new_user)
{
	int saved_errno = errno;
	uid_t user;

	write_gate_notice_fork(false);
	if (!recording_link.state || write_gate_is_stopped() || seccomp_bars_user_change())
		return NO_USER;
	user = recording_link_user();
	if (new_user != NO_USER && new_user != user && !seccomp_bars_start())
		pool_change_announce(new_user);
	errno = saved_errno;
	return user;
}

void credentials_end_change(uid_t old_user)
{
	int saved_errno = errno;

	if (old_user != NO_USER && recording_link_user() != old_user && is_own_process())
		pool_change_follow_user(!seccomp_bars_start(), is_single_threaded());
	errno = saved_errno;
}

static enum id_change_way choose_way(void)
{
	return write_gate_is_stopped() || seccomp_bars_lttng() ? CHANGE_IN_ALL_THREADS
							       : lttng_threads_judge_id_change();
}

/* If lttng-ust's threads are still the old user, the process keeps that user's access anyway. */
static bool must_leave_lttngs_buffers(uid_t old_user, enum id_change_way way)
{
	const struct shared_state *state = recording_link_state();

	return old_user != NO_USER && way != CHANGE_IN_THIS_THREAD && state &&
	       state->shares_lttngs_buffers && recording_link_user() != old_user &&
	       !seccomp_bars_lttng() && is_own_process();
}

/*
 * The variadic arguments are the raw system call, which makes the same change in one thread only.
 * The second call of real_##function only interrupts lttng-ust's threads: see lttng_user.h.
 */
#define CHANGE(function, parameters, arguments, new_user, ...) \
	HOOKED(function); \
	static int hook_##function parameters \
	{ \
		const uid_t old_user = credentials_begin_change(new_user); \
		const enum id_change_way way = choose_way(); \
		struct lttng_rejoining rejoining; \
		int result = way == CHANGE_IN_ALL_THREADS ? 0 : (int) syscall(__VA_ARGS__); \
\
		if (!result && way != CHANGE_IN_THIS_THREAD) \
			result = real_##function arguments; \
		credentials_end_change(old_user); \
		if (!result && must_leave_lttngs_buffers(old_user, way) && \
		    lttng_rejoining_begin(&rejoining)) { \
			(void) !real_##function arguments; \
			lttng_rejoining_end(&rejoining); \
		} \
		return note_change(result); \
	}

CHANGE(setuid, (uid_t id), (id), id, ID_CALL(setuid), id)
CHANGE(seteuid, (uid_t id), (id), NO_USER, ID_CALL(setresuid), -1, id, -1)
CHANGE(setreuid, (uid_t real, uid_t effective), (real, effective), real, ID_CALL(setreuid), real,
       effective)
CHANGE(setresuid, (uid_t real, uid_t effective, uid_t saved), (real, effective, saved), saved,
       ID_CALL(setresuid), real, effective, saved)
CHANGE(setgid, (gid_t id), (id), NO_USER, ID_CALL(setgid), id)
CHANGE(setegid, (gid_t id), (id), NO_USER, ID_CALL(setresgid), -1, id, -1)
CHANGE(setregid, (gid_t real, gid_t effective), (real, effective), NO_USER, ID_CALL(setregid), real,
       effective)
CHANGE(setresgid, (gid_t real, gid_t effective, gid_t saved), (real, effective, saved), NO_USER,
       ID_CALL(setresgid), real, effective, saved)
CHANGE(setgroups, (size_t count, const gid_t *groups), (count, groups), NO_USER, ID_CALL(setgroups),
       count, groups)

HOOKED(initgroups);
HOOKED(setns);
HOOKED(unshare);

/* libc's initgroups calls setgroups internally, which bypasses our hook. */
static int hook_initgroups(const char *user, gid_t group)
{
	int count = NGROUPS_MAX, result;
	gid_t *groups;

	if (choose_way() == CHANGE_IN_ALL_THREADS ||
	    !(groups = pages_map(NGROUPS_MAX * sizeof(*groups))))
		return real_initgroups(user, group);
	getgrouplist(user, group, groups, &count);
	result = hook_setgroups(MIN(count, NGROUPS_MAX), groups);
	pages_unmap(groups, NGROUPS_MAX * sizeof(*groups));
	return result;
}

static int hook_setns(int descriptor, int type)
{
	return note_namespace(real_setns(descriptor, type));
}

static int hook_unshare(int flags)
{
	return note_namespace(real_unshare(flags));
}

const struct hook credential_hooks[] = {
	HOOK(setuid),  HOOK(seteuid),  HOOK(setreuid),	HOOK(setresuid), HOOK(setgid),
	HOOK(setegid), HOOK(setregid), HOOK(setresgid), HOOK(setgroups), HOOK(initgroups),
	HOOK(setns),   HOOK(unshare),  { 0 },
};
