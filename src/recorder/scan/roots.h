/* SPDX-License-Identifier: MIT */
/*
 * The memory from which a program can reach its blocks. It is all that the process has written to,
 * less what is known to be an allocator's, the tracer's or dead stack. So a mapping that we know
 * nothing of can hide a lost block, and can never make one.
 */
#ifndef RECORDER_SCAN_ROOTS_H
#define RECORDER_SCAN_ROOTS_H

#include "recorder/scan/parking.h"

/* False if the mappings could not be listed. */
bool roots_add(const struct parked_thread *threads);

/* Where the main thread's arguments and environment begin, above its frames. */
extern void *__libc_stack_end;

#endif
