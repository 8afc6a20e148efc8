/* A program that closes every descriptor leaves lttng-ust's open, as if they were not there. */
#include <fcntl.h>
#include <limits.h>
#include <sys/param.h>

#include "inproc/output/write_gate.h"
#include "inproc/process/process_hooks.h"
#include "inproc/support/system.h"
#include "inproc/ust/lttng_descriptors.h"

HOOKED(close);
static void (*real_closefrom)(int first);

static int hook_close(int descriptor)
{
	return lttng_descriptors_close(descriptor, real_close, CALLER());
}

/* Returns the first number of the range that it has not dealt with. */
static unsigned close_among_lttngs(unsigned first, unsigned last)
{
	int saved_errno = errno;

	/* After a vfork the descriptors are the child's own, and it has only its exec left to do.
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

int close_range_sparing_tracer(unsigned first, unsigned last, int flags)
{
	unsigned rest = flags ? first : close_among_lttngs(first, last);

	return rest > last && first <= last ? 0 : syscall(SYS_close_range, rest, last, flags);
}

static void hook_closefrom(int first)
{
	real_closefrom((int) close_among_lttngs(MAX(first, 0), UINT_MAX));
}

const struct hook close_hooks[] = {
	HOOK(close),
	HOOK(closefrom),
	{ .name = "close_range", .replacement = close_range_sparing_tracer },
	{ 0 },
};
