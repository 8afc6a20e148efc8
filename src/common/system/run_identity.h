/* SPDX-License-Identifier: MIT */
/*
 * Generates the identifiers that distinguish one run of a program from all others in a trace, such
 * as the "image" and "instance" fields of the process event.
 */
#ifndef COMMON_SYSTEM_RUN_IDENTITY_H
#define COMMON_SYSTEM_RUN_IDENTITY_H

#include <time.h>
#include <unistd.h>

#include "common/base/hash.h"

/* Returns a hash of the time and the process id, which is never 0. */
static inline uint64_t draw_identity(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_REALTIME, &now);
	return hash_pair(now.tv_sec * UINT64_C(1000000000) + now.tv_nsec, getpid()) | 1;
}

#endif
