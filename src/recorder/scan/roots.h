/* SPDX-License-Identifier: MIT */
/*
 * Finds the roots of the scan: the memory from which a program can reach its blocks. The roots are
 * all memory that the process has written to, except what is known to be an allocator's, the
 * tracer's or dead stack. So an unknown mapping can hide a lost block, but can never make a
 * reachable block look lost.
 */
#ifndef RECORDER_SCAN_ROOTS_H
#define RECORDER_SCAN_ROOTS_H

#include "recorder/scan/parking.h"

/* Passes the roots to marking.h. Returns false if the mappings could not be listed. */
bool roots_add(const struct parked_thread *threads);

/* Where the main thread's arguments and environment begin, above its frames. */
extern void *__libc_stack_end;

#endif
