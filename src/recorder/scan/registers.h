/* SPDX-License-Identifier: MIT */
/*
 * Where a signal's frame has the registers of the thread that it interrupted. The kernel leaves the
 * gaps between them unwritten, with whatever calls that have ended put there.
 */
#ifndef RECORDER_SCAN_REGISTERS_H
#define RECORDER_SCAN_REGISTERS_H

#include <ucontext.h>

#include "recorder/scan/mappings.h"

/* Those that can hold a pointer. Nothing, where the frame's layout is not known. */
void registers_visit(const ucontext_t *context, range_visitor *visit);

#endif
