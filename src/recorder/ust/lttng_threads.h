/* SPDX-License-Identifier: MIT */
/*
 * lttng-ust runs threads that never end. A program that links lttng-ust has them anyway. But where
 * we have added them, in a forked child or through the preload library, they must not change the
 * program's behaviour. They matter when its last thread ends, when it changes its ids, and when it
 * enters a namespace.
 */
#ifndef RECORDER_UST_LTTNG_THREADS_H
#define RECORDER_UST_LTTNG_THREADS_H

#include <stdbool.h>

/*
 * Call this just after lttng-ust has started, in a process that had one thread. are_ours says that
 * the threads exist only because of us.
 */
void lttng_threads_note_start(bool are_ours);

/* Whether the program has no thread but the caller. Returns false if that is not known. */
bool lttng_threads_are_the_only_others(void);

/*
 * Call this when a call such as unshare has failed as it does in a process with several threads. It
 * reports an obstacle if the threads that we added are the cause.
 */
void lttng_threads_take_blame(void);

/*
 * How to carry out a call such as setuid. libc repeats the call in every thread, and aborts if it
 * fails in one thread and succeeds in another. Each thread has its own capabilities, so that can
 * happen in a program that believes itself to be single-threaded.
 */
enum id_change_way {
	CHANGE_IN_ALL_THREADS,
	/* lttng-ust's threads have lost the capability, when they stopped being root. */
	CHANGE_IN_THIS_THREAD,
	/*
	 * This thread has dropped the capability. Try here first, and in the others only on
	 * success.
	 */
	CHANGE_HERE_FIRST,
} lttng_threads_judge_id_change(void);

#endif
