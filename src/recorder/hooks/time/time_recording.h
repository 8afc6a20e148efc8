/* SPDX-License-Identifier: MIT */
/*
 * Starts and stops CPU samples (--cpu), waits (--waits) and page faults (--faults), as the
 * recording's settings require. It follows each thread from its creation to its end, and across
 * forks.
 */
#ifndef RECORDER_HOOKS_TIME_TIME_RECORDING_H
#define RECORDER_HOOKS_TIME_TIME_RECORDING_H

#include "recorder/hooks/time/timed_threads.h"

/* Covers the existing threads and all later ones. This is not async-signal-safe. */
void time_recording_start(void);

/* Stops all timers and perf events. Call it while events can still be written. */
void time_recording_stop(void);

/*
 * Call this before an exit or an exec, once the write gate is closed. If the exec fails, recording
 * goes on.
 */
void time_recording_end_process(void);

/* Resets the state in a forked child. It does nothing in any other process, or on a second call. */
void time_recording_follow_fork(void);

/*
 * Reserves an entry for a thread that is about to be created. Returns NULL if time is not being
 * recorded. Pass the entry to one of the next two functions.
 */
struct timed_thread *time_recording_expect_thread(struct thread_start start, const void *creator);
void time_recording_cancel_thread(struct timed_thread *thread);
/* The new thread calls this first. It returns the thread's real start function and argument. */
struct thread_start time_recording_enter_thread(struct timed_thread *thread);

/*
 * Returns the calling thread's entry, and creates one if we did not see the thread start. This is
 * async-signal-safe, and may return NULL.
 */
struct timed_thread *time_recording_place_own_thread(void);

#endif
