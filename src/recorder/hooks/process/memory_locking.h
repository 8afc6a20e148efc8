/* SPDX-License-Identifier: MIT */
/*
 * mlockall, for the program's memory alone. The kernel would lock the tracer's too, and would
 * refuse because the sum is over the limit.
 */
#ifndef RECORDER_HOOKS_PROCESS_MEMORY_LOCKING_H
#define RECORDER_HOOKS_PROCESS_MEMORY_LOCKING_H

#include "recorder/rebind/rebind.h"

extern const struct hook locking_hooks[];

/* Call it once lttng-ust has started for our sake, and before the program can have a thread. */
void memory_locking_note_lttng(void);

/* For a process that we have been loaded into after it called mlockall. */
void memory_locking_release_ours(void);

/* These do what the system calls do, and set errno. */
int lock_programs_memory(int flags);
int unlock_all_memory(void);

#endif
