/* SPDX-License-Identifier: MIT */
/*
 * Faults in the memory that the tracer will use, so that a real-time thread does not have to. The
 * pages are not locked, since that would use up the program's RLIMIT_MEMLOCK.
 */
#ifndef RECORDER_HOOKS_TIME_REALTIME_PREFAULT_H
#define RECORDER_HOOKS_TIME_REALTIME_PREFAULT_H

/* Covers the pool, LTTng's buffers, the tracer's libraries and every module's unwind tables. */
void prefault_process(void);

/* Also takes the locks, and maps the memory, that the calling thread's first events would. */
void prefault_thread(void);

#endif
