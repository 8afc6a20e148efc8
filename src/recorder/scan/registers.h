/* SPDX-License-Identifier: MIT */
/*
 * Finds the registers of an interrupted thread in its signal frame. The kernel does not write the
 * gaps between the registers, so those still hold stale words from calls that have returned, which
 * the scan must not take for pointers.
 */
#ifndef RECORDER_SCAN_REGISTERS_H
#define RECORDER_SCAN_REGISTERS_H

#include <ucontext.h>

#include "recorder/scan/mappings.h"

/* Visits the registers that can hold a pointer. It visits nothing if the layout is not known. */
void registers_visit(const ucontext_t *context, range_visitor *visit);

#endif
