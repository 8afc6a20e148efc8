/* SPDX-License-Identifier: MIT */
/*
 * Records the allocator's own count of the bytes in use, for record --pid. A running program may
 * have stored pointers to malloc and free, and calls through those bypass our hooks. A report
 * compares this count with the recorded calls to detect that.
 *
 * The allocator takes its locks to count, so call these functions only where malloc is safe.
 */
#ifndef RECORDER_HOOKS_HEAP_ALLOCATOR_TOTAL_H
#define RECORDER_HOOKS_HEAP_ALLOCATOR_TOTAL_H

/* Reads the count at the start. Call it once the hooks are recording. */
void allocator_total_begin(void);

/*
 * Emits the count at the start and the count now. It emits nothing if the allocator has no count.
 */
void allocator_total_end(void);

#endif
