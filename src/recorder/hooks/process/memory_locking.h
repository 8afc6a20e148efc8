/* SPDX-License-Identifier: MIT */
/*
 * Hooks mlockall so that it locks only the program's memory. The real call would lock the tracer's
 * memory too, and could fail because the sum exceeds RLIMIT_MEMLOCK.
 */
#ifndef RECORDER_HOOKS_PROCESS_MEMORY_LOCKING_H
#define RECORDER_HOOKS_PROCESS_MEMORY_LOCKING_H

#include "recorder/rebind/rebind.h"

extern const struct hook locking_hooks[];

/*
 * Notes the stacks of lttng-ust's threads as the tracer's memory. Call it once an lttng-ust that we
 * preloaded has started, and before the program can create a thread.
 */
void memory_locking_note_lttng(void);

/* Unlocks the tracer's memory in a process that called mlockall before we were loaded. */
void memory_locking_release_ours(void);

/* These replace mlockall and munlockall, and set errno as those do. */
int lock_programs_memory(int flags);
int unlock_all_memory(void);

#endif
