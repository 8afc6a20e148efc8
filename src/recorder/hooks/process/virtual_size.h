/* SPDX-License-Identifier: MIT */
/*
 * The kernel's own figure for how much the process has mapped, for record --mmap. libc maps arenas
 * and thread stacks by itself, which no hook sees. These functions are async-signal-safe.
 */
#ifndef RECORDER_HOOKS_PROCESS_VIRTUAL_SIZE_H
#define RECORDER_HOOKS_PROCESS_VIRTUAL_SIZE_H

/* Call it as a process, a forked child or an attach begins to be recorded. */
void virtual_size_begin(void);

/* Records by how much the address space has been larger than it was then. */
void virtual_size_end(void);

#endif
