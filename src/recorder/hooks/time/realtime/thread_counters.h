/* SPDX-License-Identifier: MIT */
/*
 * The core of record --faults and --realtime. Each thread's page faults are emitted as they happen
 * (fault_rings.h). Before each of the program's tracepoints, and at its end, the thread also emits
 * what the kernel has counted since the last time: its CPU time, its sleeps, and the faults that no
 * event explains. So a reader knows whether a stretch was clean, and where its time went.
 *
 * Except for thread_counters_start, these functions are async-signal-safe, and preserve errno.
 */
#ifndef RECORDER_HOOKS_TIME_REALTIME_THREAD_COUNTERS_H
#define RECORDER_HOOKS_TIME_REALTIME_THREAD_COUNTERS_H

#include "recorder/hooks/time/timed_threads.h"

void thread_counters_start(void);
bool thread_counters_are_on(void);

/* Closes every thread's account, and ends the perf events. */
void thread_counters_stop(void);

/* Opens the account of the calling thread. is_new says that the program has not run in it yet. */
void thread_counters_begin_own_thread(struct timed_thread *thread, bool is_new);

/* The same for a forked child's only thread. It emits nothing, since the child is not ready. */
void thread_counters_begin_child(struct timed_thread *thread);
void thread_counters_end_own_thread(void);

/* Call this before an exit or an exec, once the write gate is closed. */
void thread_counters_end_process(void);

/* Call this if the process goes on after all, as when an exec has failed. */
void thread_counters_resume_process(void);

/* Call these before a tracepoint's stack is taken, and afterwards. */
void thread_counters_before_tracepoint(void);
void thread_counters_after_tracepoint(void);

/* Emits the faults that have come without a signal, so that they precede the next event. */
void thread_counters_catch_up(void);

/* Call these around a change to the calling thread's alternate signal stack. */
void thread_counters_pause_faults(void);
void thread_counters_resume_faults(void);

#endif
