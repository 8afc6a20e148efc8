/* SPDX-License-Identifier: MIT */
/* The libraries of 32-bit ARM that the walker follows without unwind tables, and with no doubt. */
#ifndef COMMON_FORMAT_ARM_RUNTIME_H
#define COMMON_FORMAT_ARM_RUNTIME_H

#include "common/format/tracer_library.h"

/*
 * Distributions build all of lttng-ust without tables, and most of these others, the start of each
 * thread included. Their users cannot help that.
 */
static inline bool is_arm_runtime(const char *path)
{
	const char *name = string_base_name(path);

	return tracer_library_of(path) || string_after(name, "libc.so.") ||
	       string_after(name, "libpthread.so.") || string_after(name, "libgcc_s.so.") ||
	       string_after(name, "ld-linux") || string_after(name, "linux-vdso");
}

#endif
