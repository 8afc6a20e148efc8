/* SPDX-License-Identifier: MIT */
/*
 * Manages the lttng-ust in this process, if there is one. It is either the program's own, or the
 * one that our preload library links. We do not modify it. We set its environment variables, load
 * the provider beside it, and call its public functions. The recorder does not link lttng-ust, so
 * it finds those functions with dlsym.
 */
#ifndef RECORDER_UST_LTTNG_H
#define RECORDER_UST_LTTNG_H

#include <signal.h>

#include "provider/private_api.h"

extern HIDDEN struct lttng_functions {
	const struct provider_services *provider; /* NULL until the members below are set */
	void (*before_fork)(sigset_t *signals);
	void (*after_fork_parent)(sigset_t *signals);
	void (*after_fork_child)(sigset_t *signals);
	void (*after_unshare)(void);
	void (*init_thread)(void), (*register_thread)(void); /* either may be NULL */
	int (*close)(int descriptor); /* the close of LTTng's fd wrapper, or NULL */
} lttng;

/*
 * Set by each event of this thread that gets a stack. Clear it before a tracepoint, to learn
 * whether the tracepoint was recorded.
 */
extern HIDDEN THREAD_LOCAL bool has_written_event;

/*
 * An optional callback, which runs before each of the program's own tracepoints that gets a stack.
 */
extern HIDDEN void (*lttng_own_event_watcher)(void);

/* An optional callback, which runs once that stack has been taken and LTTng has found room. */
extern HIDDEN void (*lttng_own_write_watcher)(void);

/* Does the work of the calling thread's first tracepoint in advance, since that takes locks. */
void lttng_prepare_thread(void);

/*
 * If lttng-ust is loaded and the recording needs it, starts lttng-ust and LTTng's wrappers before
 * the program's constructors. In a process that is already running, this only loads the provider.
 */
void lttng_start(void);

/* Call this as each library is about to start, in case the program has just loaded lttng-ust. */
void lttng_notice_library(const void *address);

/* Reports to record if the program's tracepoints will not reach the trace. */
void lttng_check_session(void);

/* Call this at an exit or an exec. has_shut_down says that lttng-ust's destructors have run. */
void lttng_end(bool has_shut_down);

#endif
