/* SPDX-License-Identifier: MIT */
/* Starting, waiting for and listing child processes, and preparing a forked child as a helper. */
#ifndef TOOL_BASE_SYSTEM_CHILD_PROCESS_H
#define TOOL_BASE_SYSTEM_CHILD_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

#include "tool/base/system/process_stat.h"
#include "tool/base/util/vector.h"

typedef VECTOR(struct running_process) process_list;

/* Like fork, but prints an error when it returns -1. */
pid_t process_fork(void);

/* Like process_fork. Parent and child each get their end of a new Unix socket pair of this type. */
pid_t process_fork_with_socket(int type, int *ret_socket);

/*
 * For a child that must not hold the user's pipes or terminal open. Its stdin becomes /dev/null,
 * and its stdout and stderr become output (or /dev/null, given -1). kept (or -1) becomes file
 * descriptor 3, and all others are closed.
 */
enum {
	PROCESS_KEPT_DESCRIPTOR = 3
};
void process_drop_descriptors(int output, int kept);

/* Closes every file descriptor but the kept ones, and points the standard three at /dev/null. */
void process_keep_descriptors(const int *kept, size_t count);

/* Puts a helper out of reach of Ctrl-C and Ctrl-Z, blocks all its signals, and names it. */
void process_leave_terminal(const char *name);

/* Like poll, but resumes after a signal. Returns whether the descriptor is ready. */
bool descriptor_await(int descriptor, short events, int milliseconds);

/* Raises a helper's soft resource limits. Low ones were meant for the recorded command. */
void process_lift_limits(void);

/* Sends SIGCONT to a helper if somebody has stopped it, since other processes wait for it. */
void process_continue_child(pid_t pid);

/* Waits, and returns the status as a shell would give it. */
int process_wait(pid_t pid);
int process_shell_status(int wait_status);

/* Runs a program to its end. Returns its stdout and stderr together, or NULL if it failed. */
char *process_output(const char *const *command);

/* A memfd that collects a child's output (-1 after an error), and the text that it holds so far. */
int process_log_create(void);
char *process_log_read(int log);

/* Our descendants, or another process's, except for the subtrees listed in ignored (or NULL). */
process_list process_descendants(const process_list *ignored);

process_list process_descendants_of(pid_t ancestor, const process_list *ignored);

#endif
