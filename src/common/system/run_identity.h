/* SPDX-License-Identifier: MIT */
/* The numbers by which a trace tells one run of a program from every other. */
#ifndef COMMON_SYSTEM_RUN_IDENTITY_H
#define COMMON_SYSTEM_RUN_IDENTITY_H

#include <time.h>
#include <unistd.h>

#include "common/base/hash.h"

/* It is never 0. */
static inline uint64_t draw_identity(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_REALTIME, &now);
	return hash_pair(now.tv_sec * UINT64_C(1000000000) + now.tv_nsec, getpid()) | 1;
}

#endif
