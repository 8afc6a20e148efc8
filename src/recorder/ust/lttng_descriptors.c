/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng_descriptors.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "common/system/system.h"
#include "recorder/output/write_gate.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/rebind/rebind.h"
#include "recorder/ust/lttng.h"
#include "recorder/ust/lttng_fork.h"

/* lttng-ust opens several descriptors for each channel and CPU while it joins a session. */
#define FEWEST_DESCRIPTORS 64
#define HOPELESS_DESCRIPTORS 12
#define USUAL_LIMIT 1024

/* The descriptor that this thread has passed to the close of LTTng's fd wrapper. */
static THREAD_LOCAL struct closing {
	int descriptor;
	bool is_allowed;
} * closing;

/*
 * With a hundred possible CPUs, the usual limit is too low for lttng-ust. A limit below the usual
 * one was set on purpose, so it is left alone.
 */
static void raise_limit(struct descriptor_reserve *reserve, const struct rlimit *limit)
{
	const uint64_t raised[] = { MIN(limit->rlim_max, LTTNG_HIGHEST_DESCRIPTOR + 1),
				    limit->rlim_max };

	if (limit->rlim_cur >= USUAL_LIMIT && limit->rlim_cur < raised[0])
		system_call(SYS_prlimit64, 0L, (long) RLIMIT_NOFILE, raised, reserve->own_limits);
}

void lttng_descriptors_reserve(struct descriptor_reserve *reserve)
{
	struct rlimit limit = { .rlim_cur = RLIM_INFINITY };
	int saved_errno = errno;
	/*
	 * A socket needs no file system, and any seccomp filter that lets lttng-ust run allows one.
	 */
	const int first = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	int next = first;

	getrlimit(RLIMIT_NOFILE, &limit);
	*reserve = (struct descriptor_reserve){ .end = (int) MIN(limit.rlim_cur / 2,
								 LTTNG_LOWEST_DESCRIPTOR) };
	raise_limit(reserve, &limit);
	for (; next >= 0 && next < reserve->end; next = fcntl(first, F_DUPFD_CLOEXEC, next))
		reserve->is_ours[next] = true;
	if (next >= 0)
		system_call(SYS_close, (long) next);
	errno = saved_errno;
}

void lttng_descriptors_release(const struct descriptor_reserve *reserve)
{
	if (reserve->own_limits[0])
		system_call(SYS_prlimit64, 0L, (long) RLIMIT_NOFILE, reserve->own_limits, NULL);
	for (long each = 0; each < reserve->end; each++) {
		if (reserve->is_ours[each])
			system_call(SYS_close, each);
	}
}

static bool is_limit_below(rlim_t count)
{
	struct rlimit limit;

	return !getrlimit(RLIMIT_NOFILE, &limit) && limit.rlim_cur < count;
}

bool lttng_descriptors_are_short(void)
{
	return is_limit_below(FEWEST_DESCRIPTORS);
}

bool lttng_descriptors_are_hopeless(void)
{
	return is_limit_below(HOPELESS_DESCRIPTORS);
}

/*
 * If lttng-ust was not notified of a fork, its locks may be held by a thread that the child lacks.
 */
bool lttng_descriptors_are_guarded(void)
{
	if (!load_acquire(&lttng.provider) || !lttng.close)
		return false;
	write_gate_notice_fork(false);
	return !write_gate_is_stopped() && lttng_child_state != CHILD_IS_STRANDED;
}

static int close_nothing(int descriptor)
{
	(void) descriptor;
	return 0;
}

/*
 * lttng_ust_safe_close_fd fails for lttng-ust's own descriptors, and passes any other to a
 * callback. With a callback that does nothing, it serves as a test.
 */
bool lttng_descriptors_hold(int descriptor, bool is_first_process)
{
	const struct dynamic_module *common = &known_modules.ust_common;
	const ElfW(Sym) *symbol = dynamic_next_function(common, "lttng_ust_safe_close_fd", NULL);
	int (*close_safely)(int, int (*)(int));
	int saved_errno = errno, result;

	if (!symbol || !(is_first_process || lttng_descriptors_are_guarded()))
		return false;
	close_safely = rebind_address_of(common, symbol);
	result = close_safely(descriptor, close_nothing);
	errno = saved_errno;
	return result;
}

/*
 * LTTng's wrapper refuses lttng-ust's descriptors. For any other, it calls close, and so this
 * function again, while it holds a lock. A close can take long, so the inner call only notes that
 * the close is allowed, and the outer call closes once the wrapper has returned.
 */
int lttng_descriptors_close(int descriptor, int (*real_close)(int), const void *caller)
{
	struct closing ours = { descriptor, false }, *outer;
	int result;

	if (!lttng_descriptors_are_guarded())
		return real_close(descriptor);
	outer = closing;
	if (is_tracer_code(caller)) {
		if (!outer || outer->descriptor != descriptor)
			return real_close(descriptor);
		outer->is_allowed = true;
		return 0;
	}
	closing = &ours;
	result = lttng.close(descriptor);
	closing = outer;
	return ours.is_allowed ? real_close(descriptor) : result;
}
