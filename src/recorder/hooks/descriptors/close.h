/* SPDX-License-Identifier: MIT */
/* Hooks on the functions that close file descriptors. They leave lttng-ust's descriptors open. */
#ifndef RECORDER_HOOKS_DESCRIPTORS_CLOSE_H
#define RECORDER_HOOKS_DESCRIPTORS_CLOSE_H

#include <sys/syscall.h>

#include "recorder/rebind/rebind.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

extern const struct hook close_hooks[];

int close_range_sparing_tracer(unsigned first, unsigned last, int flags, void *caller);

#endif
