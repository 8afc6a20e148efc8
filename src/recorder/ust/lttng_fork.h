/* SPDX-License-Identifier: MIT */
/*
 * Tells lttng-ust of a fork, as LTTng's fork wrapper does. The child then registers with the daemon
 * as a process of its own. Otherwise it would write to its parent's buffers, under its parent's
 * pid.
 */
#ifndef RECORDER_UST_LTTNG_FORK_H
#define RECORDER_UST_LTTNG_FORK_H

#include <signal.h>
#include <stdbool.h>

#include "common/base/compiler.h"

/* What lttng-ust knows of this process. */
extern HIDDEN enum lttng_child_state {
	CHILD_IS_SETTLED,     /* or it is no child */
	CHILD_IS_IN_HANDLERS, /* those of pthread_atfork, which run before lttng-ust can be told */
	CHILD_IS_REGISTERING,
	CHILD_IS_TOLD_BY_OTHERS, /* the program or a wrapper tells lttng-ust, or has done so */
	CHILD_IS_STRANDED,	 /* it was made in a way of which lttng-ust cannot be told */
} lttng_child_state;

struct lttng_fork {
	bool is_told;
	sigset_t signals;
};

/* Looks for a module that calls lttng-ust's fork functions itself. To call them twice deadlocks. */
void lttng_fork_find_others(void);

/* may_restart says that the child could make the system calls with which lttng-ust starts. */
void lttng_fork_begin(struct lttng_fork *fork, bool may_restart);
void lttng_fork_end_in_parent(struct lttng_fork *fork);
void lttng_fork_end_in_child(struct lttng_fork *fork);

/*
 * A thread's first event takes a lock that lttng-ust holds across a fork, whose handlers may be
 * waiting for this very thread. Calls prepare between forks, or returns false if one does not end.
 */
bool lttng_fork_run_between(void (*prepare)(void));

/* Call it as soon as a child is noticed, however it was made. */
void lttng_fork_notice_child(void);

#endif
