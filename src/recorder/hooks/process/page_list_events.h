/* SPDX-License-Identifier: MIT */
/*
 * For record --resident, a process records the two things that cannot be seen from outside: which
 * anonymous memory is the tracer's, and at which point of the parent's calls a child was forked.
 * These functions are async-signal-safe, and make no system call.
 */
#ifndef RECORDER_HOOKS_PROCESS_PAGE_LIST_EVENTS_H
#define RECORDER_HOOKS_PROCESS_PAGE_LIST_EVENTS_H

/* Call it in a new process and at an attach. */
void page_list_events_begin(void);

/* The forking thread calls these around the fork. The child also calls the second, once set up. */
void page_list_events_before_fork(void);
void page_list_events_after_fork(void);

/* Call it before the child's first allocation is recorded. */
void page_list_events_begin_child(void);

#endif
