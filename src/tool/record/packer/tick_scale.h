/* SPDX-License-Identifier: MIT */
/* Measures the rate of the CPU's tick counter, which recorded threads use as a fast clock. */
#ifndef TOOL_RECORD_PACKER_TICK_SCALE_H
#define TOOL_RECORD_PACKER_TICK_SCALE_H

#include <stdint.h>

/* The pool's ticks_to_nanoseconds, measured over the time since the program started. */
uint32_t tick_scale_measure(void);

#endif
