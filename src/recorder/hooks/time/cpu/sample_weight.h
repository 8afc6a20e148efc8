/* SPDX-License-Identifier: MIT */
/* The nanoseconds of a thread's CPU time that a sample stands for. With 0, it is not recorded. */
#ifndef RECORDER_HOOKS_TIME_CPU_SAMPLE_WEIGHT_H
#define RECORDER_HOOKS_TIME_CPU_SAMPLE_WEIGHT_H

#include "recorder/hooks/time/timed_threads.h"

/* The tid comes apart, since a thread that is ending has given up the one in its place. */
uint64_t unrecorded_time(const struct timed_thread *thread);

uint64_t weigh_tick(struct timed_thread *thread, uint64_t period);
uint64_t weigh_perf_signal(struct timed_thread *thread, uint64_t period);

#endif
