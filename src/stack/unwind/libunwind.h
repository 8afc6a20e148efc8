/* SPDX-License-Identifier: MIT */
/*
 * Walks the stack with libunwind, for the _libunwind contexts and for architectures without a
 * native walker. The library is loaded with RTLD_LOCAL, so that its _Unwind_* and backtrace symbols
 * do not replace the ones that the program uses.
 */
#ifndef STACK_UNWIND_LIBUNWIND_H
#define STACK_UNWIND_LIBUNWIND_H

#include "stack/unwind/walk.h"

/* Call this only from a constructor. Returns NULL on success, or the message from dlerror. */
const char *libunwind_load(void);
bool libunwind_is_loaded(void);
/*
 * Whether loading failed. On 32-bit ARM it is not tried, so libunwind is neither loaded nor
 * missing.
 */
bool libunwind_is_missing(void);

/* Fills an empty walk, starting at this function's frame. libunwind may lock and allocate. */
void libunwind_walk(struct walk *walk, unsigned limit);

#endif
