/* SPDX-License-Identifier: MIT */
/*
 * On 32-bit ARM, the walker can unwind code that has no unwind tables by analysing its
 * instructions. Such a stack normally ends in "?", but not for the system libraries listed here.
 */
#ifndef COMMON_FORMAT_ARM_RUNTIME_H
#define COMMON_FORMAT_ARM_RUNTIME_H

#include "common/format/tracer_library.h"

/*
 * Distributions build all of lttng-ust without unwind tables, and most of the other libraries here
 * too, including the code that starts each thread. Users cannot change that.
 */
static inline bool is_arm_runtime(const char *path)
{
	const char *name = string_base_name(path);

	return tracer_library_of(path) || string_after(name, "libc.so.") ||
	       string_after(name, "libpthread.so.") || string_after(name, "libgcc_s.so.") ||
	       string_after(name, "ld-linux") || string_after(name, "linux-vdso");
}

#endif
