/* SPDX-License-Identifier: MIT */
/*
 * Hooks on the libc functions that create and end processes and threads, or that change something
 * on which the tracer relies, such as the user id or a resource limit.
 */
#ifndef RECORDER_HOOKS_PROCESS_PROCESS_HOOKS_H
#define RECORDER_HOOKS_PROCESS_PROCESS_HOOKS_H

#include <sys/types.h>

#include "protocol/control/exec_check.h"
#include "recorder/rebind/rebind.h"

extern const struct hook fork_hooks[], credential_hooks[], exit_hooks[], exec_hooks[];
extern const struct hook system_call_hooks[], thread_hooks[], exit_hooks_for_scan[];
extern const struct hook child_end_hooks[], limit_hooks[], shell_hooks[];

/* The callback for write_gate_init, which sets up a forked child. */
void process_begin_child(void);

/* Cancels the recorded end of the process and reopens the write gate, as after a failed exec. */
void process_resume(void);

/* Registers our exit handlers. Call it before any other code can register one. */
void exit_prepare(void);

/*
 * Emits the totals of CPU time, sleep time and address space. Call it before an exit or an exec,
 * once the write gate is closed.
 */
void process_emit_totals(void);

/*
 * Emits the last events of the process, and runs the scan. Call it just before the process exits.
 */
void process_end(void);

/* Records a name that the calling thread has given itself through prctl. */
void thread_note_own_name(const char *name);

/* Call these around a call that may change the user. Pass the result of the first to the second. */
uid_t credentials_begin_change(uid_t new_user);
void credentials_end_change(uid_t old_user);

/* Reports to record if the process has a limit on its memory. */
void limits_notice(void);

/* Reports a child whose wait status shows death by a signal. child is 0 if the pid is not known. */
void child_ends_notice(pid_t child, int status);

/* Runs the checks of exec_check.h, unless a seccomp filter forbids their system calls. */
void exec_check_launch(struct exec_check *check, int directory, const char *path, bool searches);

/* Replaces execveat, and sets errno as that does. */
int exec_at(int directory, const char *path, char *const *arguments, char *const *environment,
	    int flags);

#endif
