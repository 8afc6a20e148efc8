/* SPDX-License-Identifier: MIT */
/* Walks with libunwind, which is loaded privately so that its _Unwind_* and backtrace stay hidden.
 */
#ifndef STACK_UNWIND_LIBUNWIND_H
#define STACK_UNWIND_LIBUNWIND_H

#include "stack/unwind/walk.h"

/* From a constructor only. Returns the loader's message if it fails, and else NULL. */
const char *libunwind_load(void);
bool libunwind_is_loaded(void);
bool libunwind_is_missing(void);

/* Fills an empty walk, from this function's frame on. May lock and allocate. */
void libunwind_walk(struct walk *walk, unsigned limit);

#endif
