/* SPDX-License-Identifier: MIT */
/*
 * The allocator's own count of the bytes in use, for record --pid. A running program may have
 * stored pointers to malloc and free, and calls through those pass no hook. The allocator takes its
 * locks to count, so call these only where the thread may allocate.
 */
#ifndef RECORDER_HOOKS_HEAP_ALLOCATOR_TOTAL_H
#define RECORDER_HOOKS_HEAP_ALLOCATOR_TOTAL_H

/* Call it once the hooks record. */
void allocator_total_begin(void);

/* Records the count now and then. It records nothing for an allocator that does not tell. */
void allocator_total_end(void);

#endif
