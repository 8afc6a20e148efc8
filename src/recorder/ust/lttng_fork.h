/* SPDX-License-Identifier: MIT */
/*
 * Notifies lttng-ust of a fork, as LTTng's fork wrapper does. The child then registers with the
 * daemon as a separate process. Otherwise it would write to its parent's buffers, under its
 * parent's pid.
 */
#ifndef RECORDER_UST_LTTNG_FORK_H
#define RECORDER_UST_LTTNG_FORK_H

#include <signal.h>
#include <stdbool.h>

#include "common/base/compiler.h"

/* How far lttng-ust has followed the fork that made this process. */
extern HIDDEN enum lttng_child_state {
	CHILD_IS_SETTLED, /* registered, or not a child at all */
	/* The pthread_atfork handlers are running. lttng-ust can be notified only after them. */
	CHILD_IS_IN_HANDLERS,
	CHILD_IS_REGISTERING,
	CHILD_IS_TOLD_BY_OTHERS, /* the program or a wrapper notifies lttng-ust itself */
	CHILD_IS_STRANDED,	 /* lttng-ust cannot be notified, as after a raw clone */
} lttng_child_state;

struct lttng_fork {
	bool is_told;
	sigset_t signals;
};

/* Looks for a module that calls lttng-ust's fork functions itself. Calling them twice deadlocks. */
void lttng_fork_find_others(void);

/*
 * may_restart says that seccomp allows the system calls with which lttng-ust restarts in the child.
 */
void lttng_fork_begin(struct lttng_fork *fork, bool may_restart);
void lttng_fork_end_in_parent(struct lttng_fork *fork);
void lttng_fork_end_in_child(struct lttng_fork *fork);

/*
 * Calls prepare at a moment when no fork is under way. Returns false if a fork does not end in
 * time. This avoids a deadlock: a thread's first event takes a lock that lttng-ust holds across a
 * fork, and the fork's handlers may be waiting for that same thread.
 */
bool lttng_fork_run_between(void (*prepare)(void));

/* Call this as soon as a child is noticed, however it was forked. */
void lttng_fork_notice_child(void);

#endif
