/* SPDX-License-Identifier: MIT */
/* Reads LTTng's clock (CLOCK_MONOTONIC), and the processor's counter on which it is based. */
#ifndef COMMON_SYSTEM_TICKS_H
#define COMMON_SYSTEM_TICKS_H

#include <stdint.h>
#include <time.h>

static inline uint64_t monotonic_nanoseconds(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

/* Returns the time-stamp counter on x86-64, and 0 on other architectures. */
static inline uint64_t processor_ticks(void)
{
#ifdef __x86_64__
	return __builtin_ia32_rdtsc();
#else
	return 0;
#endif
}

#endif
