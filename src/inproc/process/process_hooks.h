/* The functions of libc by which a process begins, ends, and changes what the tracer relies on. */
#ifndef INPROC_PROCESS_PROCESS_HOOKS_H
#define INPROC_PROCESS_PROCESS_HOOKS_H

#include "inproc/rebind/rebind.h"

extern const struct hook fork_hooks[], credential_hooks[], exit_hooks[], exec_hooks[],
	close_hooks[];
extern const struct hook system_call_hooks[], thread_hooks[], exit_hooks_for_scan[];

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

/* These do what the system calls do, and set errno. */
int exec_at(int folder, const char *path, char *const *arguments, char *const *environment,
	    int flags);
int close_range_sparing_tracer(unsigned first, unsigned last, int flags);

#endif
