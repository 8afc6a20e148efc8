/* Keeps the tracer's descriptors off the low numbers, which programs and scripts choose by hand. */
#ifndef INPROC_INTERPOSE_HIGH_DESCRIPTOR_H
#define INPROC_INTERPOSE_HIGH_DESCRIPTOR_H

#include <fcntl.h>
#include <sys/resource.h>

#include "inproc/support/system.h"

enum {
	FIRST_TRACER_DESCRIPTOR = 512
};

/* Returns the new descriptor, or the old one if there is no room. */
static inline int move_descriptor_high(int descriptor)
{
	rlim_t first = FIRST_TRACER_DESCRIPTOR;
	struct rlimit limit;
	int moved;

	if (!getrlimit(RLIMIT_NOFILE, &limit) && limit.rlim_cur / 2 < first)
		first = limit.rlim_cur / 2;
	moved = fcntl(descriptor, F_DUPFD_CLOEXEC, (int) first);
	if (moved < 0)
		return descriptor;
	system_call(SYS_close, descriptor);
	return moved;
}

#endif
