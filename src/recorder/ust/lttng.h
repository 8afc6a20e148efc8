/* SPDX-License-Identifier: MIT */
/*
 * The process's lttng-ust, if it has one: the program's own, or the one that our preload library
 * links. It stays as it is. We give it its variables, load the provider beside it, and call its
 * public functions. The recorder does not link it, so all of those are found by name.
 */
#ifndef RECORDER_UST_LTTNG_H
#define RECORDER_UST_LTTNG_H

#include <signal.h>

#include "provider/private_api.h"

extern HIDDEN struct lttng_functions {
	const struct provider_services *provider; /* NULL until the others can be called */
	void (*before_fork)(sigset_t *signals);
	void (*after_fork_parent)(sigset_t *signals);
	void (*after_fork_child)(sigset_t *signals);
	void (*after_unshare)(void);
	int (*close)(int descriptor); /* that of LTTng's fd wrapper, or NULL */
} lttng;

/* Each event that gets a stack sets it for its thread. Whoever wants to know clears it. */
extern HIDDEN THREAD_LOCAL bool has_written_event;

/* If it is set, it is called before each of the program's own tracepoints that gets a stack. */
extern HIDDEN void (*lttng_own_event_watcher)(void);

/*
 * If lttng-ust is loaded, and is wanted for this recording, starts it and LTTng's wrappers before
 * the program's constructors. In a process that is running, it only loads the provider.
 */
void lttng_start(void);

/* Call it as each library is about to start, in case the program has just loaded lttng-ust. */
void lttng_notice_library(const void *address);

/* Tells record if the program's tracepoints will not reach the trace. */
void lttng_check_session(void);

/* For an exit or an exec. has_shut_down says that lttng-ust's destructors have run. */
void lttng_end(bool has_shut_down);

#endif
