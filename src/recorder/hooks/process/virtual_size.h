/* SPDX-License-Identifier: MIT */
/*
 * Records the growth of the address space as the kernel counts it, for record --mmap. A report
 * checks the recorded mappings against this figure, because no hook sees the arenas and thread
 * stacks that libc maps internally. These functions are async-signal-safe.
 */
#ifndef RECORDER_HOOKS_PROCESS_VIRTUAL_SIZE_H
#define RECORDER_HOOKS_PROCESS_VIRTUAL_SIZE_H

/* Reads the size at the start. Call it in a new process, in a forked child, and at an attach. */
void virtual_size_begin(void);

/* Emits by how much the address space has at most exceeded its size at the start. */
void virtual_size_end(void);

#endif
