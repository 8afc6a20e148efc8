/* SPDX-License-Identifier: MIT */
/*
 * lttng-ust has threads that never end. A program that links it has them anyway. But where we have
 * brought them, in a forked child or with the preload library, they must not change what it does.
 */
#ifndef RECORDER_UST_LTTNG_THREADS_H
#define RECORDER_UST_LTTNG_THREADS_H

#include <stdbool.h>

/* Call it when lttng-ust has just started, in a process that had one thread. */
void lttng_threads_note_start(bool are_ours);

/* Whether the program has no thread but the caller. False if that is not known. */
bool lttng_threads_are_the_only_others(void);

/* For a call that has failed as it does in a process with several threads. */
void lttng_threads_take_blame(void);

/*
 * libc has every thread change its ids, and aborts if one fails where another succeeds.
 * Capabilities are each thread's own, so that can happen in a program that believes itself to have
 * one thread.
 */
enum id_change_way {
	CHANGE_IN_ALL_THREADS,
	CHANGE_IN_THIS_THREAD, /* lttng-ust's threads have lost the right, along with root's id */
	CHANGE_HERE_FIRST, /* this one has given the right up, so the others follow only if it may
			    */
} lttng_threads_judge_id_change(void);

#endif
