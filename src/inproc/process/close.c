/* A program that closes every descriptor leaves the tracer's open, as if they were not there. */
#include "inproc/process/process_hooks.h"
#include "inproc/process/write_gate.h"
#include "inproc/support/system.h"
#include "inproc/ust/tracer_descriptors.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum {
	ONLY_MARKS_CLOSE_ON_EXEC = 1 << 2
};

HOOKED(close);
static void (*real_closefrom)(int first);

static int next_spared(unsigned first)
{
	return write_gate_is_stopped() ? -1 : tracer_descriptor_from(first);
}

static int hook_close(int descriptor)
{
	if (write_gate_is_stopped() || !is_tracer_descriptor(descriptor))
		return real_close(descriptor);
	errno = EBADF;
	return -1;
}

int close_range_sparing_tracer(unsigned first, unsigned last, int flags)
{
	for (int spared; !(flags & ONLY_MARKS_CLOSE_ON_EXEC) &&
			 (spared = next_spared(first)) >= 0 && (unsigned) spared <= last;
	     first = spared + 1) {
		if ((unsigned) spared > first && syscall(SYS_close_range, first, spared - 1, flags))
			return -1;
		if ((unsigned) spared == last)
			return 0;
	}
	return syscall(SYS_close_range, first, last, flags);
}

static void hook_closefrom(int first)
{
	first = first < 0 ? 0 : first;
	for (int spared; (spared = next_spared(first)) >= 0; first = spared + 1) {
		if (spared > first && system_call(SYS_close_range, first, spared - 1, 0)) {
			while (first < spared)
				system_call(SYS_close, first++);
		}
	}
	real_closefrom(first);
}

const struct hook close_hooks[] = {
	HOOK(close),
	HOOK(closefrom),
	{ .name = "close_range", .replacement = close_range_sparing_tracer },
	{ 0 },
};
