/* SPDX-License-Identifier: MIT */
/* A program that closes every descriptor must leave lttng-ust's open, without noticing them. */
#include <fcntl.h>
#include <limits.h>
#include <sys/param.h>

#include "common/system/system.h"
#include "recorder/hooks/descriptors/close.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/output/write_gate.h"
#include "recorder/ust/lttng_descriptors.h"

#define CLOSE_RANGE_UNSHARES 2

HOOKED(close);
static void (*real_closefrom)(int first);

static int hook_close(int descriptor)
{
	const bool was_known = descriptors_note_close(descriptor, CALLER());
	const int result = lttng_descriptors_close(descriptor, real_close, CALLER());

	if (!was_known)
		descriptors_note_result(descriptor, result, CALLER());
	return result;
}

/*
 * Closes the part of the range that may hold lttng-ust's descriptors, one descriptor at a time.
 * Returns the first number that it has not handled.
 */
static unsigned close_among_lttngs(unsigned first, unsigned last)
{
	int saved_errno = errno;

	/*
	 * A vforked child has its own descriptors and is about to exec, so it may close them all.
	 */
	if (!lttng_descriptors_are_guarded() || !is_own_process())
		return first;
	for (; first <= MIN(last, LTTNG_HIGHEST_DESCRIPTOR); first++) {
		if (system_call(SYS_fcntl, (long) first, (long) F_GETFD) >= 0)
			lttng_descriptors_close((int) first, real_close, NULL);
	}
	errno = saved_errno;
	return first;
}

int close_range_sparing_tracer(unsigned first, unsigned last, int flags, void *caller)
{
	unsigned rest;

	if (!(flags & ~CLOSE_RANGE_UNSHARES))
		descriptors_note_range(first, last, caller);
	rest = flags ? first : close_among_lttngs(first, last);
	return rest > last && first <= last ? 0 : syscall(SYS_close_range, rest, last, flags);
}

static int hook_close_range(unsigned first, unsigned last, int flags)
{
	return close_range_sparing_tracer(first, last, flags, CALLER());
}

static void hook_closefrom(int first)
{
	descriptors_note_range(MAX(first, 0), UINT_MAX, CALLER());
	real_closefrom((int) close_among_lttngs(MAX(first, 0), UINT_MAX));
}

const struct hook close_hooks[] = {
	HOOK(close),
	HOOK(closefrom),
	REPLACEMENT(close_range),
	{ 0 },
};
