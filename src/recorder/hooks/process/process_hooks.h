/* SPDX-License-Identifier: MIT */
/* The functions of libc by which a process begins, ends, and changes what the tracer relies on. */
#ifndef RECORDER_HOOKS_PROCESS_PROCESS_HOOKS_H
#define RECORDER_HOOKS_PROCESS_PROCESS_HOOKS_H

#include <sys/types.h>

#include "protocol/control/exec_check.h"
#include "recorder/rebind/rebind.h"

extern const struct hook fork_hooks[], credential_hooks[], exit_hooks[], exec_hooks[];
extern const struct hook system_call_hooks[], thread_hooks[], exit_hooks_for_scan[];
extern const struct hook child_end_hooks[], limit_hooks[], shell_hooks[];

/* For write_gate_init. */
void process_begin_child(void);

/* Takes back the end of a process that has closed its gate. */
void process_resume(void);

/* Call it before any other code can add an exit handler. */
void exit_prepare(void);

/* Call it just before the process exits. */
void process_end(void);

/* For a name that the calling thread has given itself through prctl. */
void thread_note_own_name(const char *name);

/* Around a call that may make the process another user. Give the second what the first returned. */
uid_t credentials_begin_change(uid_t new_user);
void credentials_end_change(uid_t old_user);

/* Tells record if the process has a limit on its memory. */
void limits_notice(void);

/* For the status of a child, or 0 for one whose pid is not known. */
void child_ends_notice(pid_t child, int status);

/* What would come of running that file, as far as a seccomp filter lets us look. */
void exec_check_launch(struct exec_check *check, int directory, const char *path, bool searches);

/* These do what the system calls do, and set errno. */
int exec_at(int directory, const char *path, char *const *arguments, char *const *environment,
	    int flags);

#endif
