/* SPDX-License-Identifier: MIT */
/* Checks whether a module has unwind tables, for doctor. */
#ifndef TOOL_SYMBOL_UNWIND_COVERAGE_H
#define TOOL_SYMBOL_UNWIND_COVERAGE_H

#include "tool/symbol/elf_info.h"

/*
 * Whether most of a file's functions have no entry in .eh_frame, or on 32-bit ARM in .ARM.exidx.
 * The section being there says little, since the C runtime's start-up code and the PLT bring
 * entries of their own.
 */
bool lacks_unwind_entries(const struct elf_info *info);

#endif
