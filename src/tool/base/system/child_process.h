/* SPDX-License-Identifier: MIT */
/* Child processes. */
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
 * For a child that must not hold the user's pipes or terminal open: reads nothing, writes to
 * output (or nowhere, given -1), and keeps one more descriptor (or none), which becomes number 3.
 */
enum {
	PROCESS_KEPT_DESCRIPTOR = 3
};
void process_drop_descriptors(int output, int kept);

/* Closes all others, and makes the standard ones lead nowhere. The kept ones keep their numbers. */
void process_keep_descriptors(const int *kept, size_t count);

/* For a helper that neither Ctrl-C nor Ctrl-Z may reach. It blocks every signal, and gets the name.
 */
void process_leave_terminal(const char *name);

/* Like poll, but goes on after a signal. Returns whether it is ready. -1 waits for ever. */
bool descriptor_await(int descriptor, short events, int milliseconds);

/* For a daemon or the packer: low soft limits are meant for the recorded command. */
void process_lift_limits(void);

/* For a helper of ours that others wait for, in case somebody has stopped it. */
void process_continue_child(pid_t pid);

/* Waits, and returns the status as a shell would give it. */
int process_wait(pid_t pid);
int process_shell_status(int wait_status);

/* Runs a program to its end. Returns its stdout and stderr together, or NULL if it failed. */
char *process_output(const char *const *command);

/* A nameless file to collect a child's output, and all that it holds so far. */
int process_log_create(void);
char *process_log_read(int log);

/* Our living descendants, but for those listed in ignored (or NULL) and theirs. */
process_list process_descendants(const process_list *ignored);

/* The same for any process. */
process_list process_descendants_of(pid_t ancestor, const process_list *ignored);

#endif
