/* SPDX-License-Identifier: MIT */
/*
 * Computes the weight of a CPU sample: the nanoseconds of the thread's CPU time that the sample
 * stands for. A sample whose weight is 0 is not recorded.
 */
#ifndef RECORDER_HOOKS_TIME_CPU_SAMPLE_WEIGHT_H
#define RECORDER_HOOKS_TIME_CPU_SAMPLE_WEIGHT_H

#include "recorder/hooks/time/timed_threads.h"

/* Returns the thread's CPU time that no event has covered yet. */
uint64_t unrecorded_time(const struct timed_thread *thread);

uint64_t weigh_tick(struct timed_thread *thread, uint64_t period);
uint64_t weigh_perf_signal(struct timed_thread *thread, uint64_t period);

#endif
