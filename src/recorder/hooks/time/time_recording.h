/* SPDX-License-Identifier: MIT */
/* CPU samples and waits, as far as the recording's state asks for them, over each thread's life. */
#ifndef RECORDER_HOOKS_TIME_TIME_RECORDING_H
#define RECORDER_HOOKS_TIME_TIME_RECORDING_H

#include "recorder/hooks/time/timed_threads.h"

/* Covers the threads that are there, and those to come. Not for a signal handler. */
void time_recording_start(void);

/* Leaves nothing armed. Call it while events can still be written. */
void time_recording_stop(void);

/* Call it before an exit or an exec, once the gate is closed. Recording goes on if that fails. */
void time_recording_end_process(void);

/* Does nothing unless this is a forked child, and the first call in it. */
void time_recording_follow_fork(void);

/* NULL unless it is on. Give the place to one of the next two functions. */
struct timed_thread *time_recording_expect_thread(struct thread_start start, const void *creator);
void time_recording_cancel_thread(struct timed_thread *thread);
/* For the new thread itself. */
struct thread_start time_recording_enter_thread(struct timed_thread *thread);

/* For a thread whose start we have not seen. It is async-signal-safe, and may return NULL. */
struct timed_thread *time_recording_place_own_thread(void);

#endif
