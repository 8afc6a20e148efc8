/* SPDX-License-Identifier: MIT */
/* Tells the tracer's libraries, LTTng's and ours, from a program's by their file names. */
#ifndef COMMON_FORMAT_TRACER_LIBRARY_H
#define COMMON_FORMAT_TRACER_LIBRARY_H

#include "common/base/string.h"

#define PRELOAD_LIBRARY "liblttng-ust-callstack-preload.so"
#define ALLOC_LIBRARY "liblttng-ust-callstack-alloc.so"
#define RECORDER_LIBRARY "liblttng-ust-callstack-recorder.so"
#define PROVIDER_LIBRARY "liblttng-ust-callstack.so"
#define PROVIDER_SONAME PROVIDER_LIBRARY ".0"
#define LIBC_WRAPPER "liblttng-ust-libc-wrapper.so.1"

enum tracer_library {
	NOT_OF_TRACER,
	TRACER_CORE,	/* liblttng-ust itself, which probes call */
	TRACER_SUPPORT, /* what only works for it: its own parts, and the provider */
	TRACER_WRAPPER, /* stands in for the program's calls, so what it passes on is the program's
			 */
};

static inline enum tracer_library tracer_library_of(const char *path)
{
	const char *rest = string_after(string_base_name(path), "liblttng-ust");

	if (!rest || (*rest != '-' && !string_after(rest, ".so")))
		return NOT_OF_TRACER;
	if (*rest == '.')
		return TRACER_CORE;
	if (string_after(rest, "-common.so") || string_after(rest, "-tracepoint.so") ||
	    string_after(rest, "-callstack.so"))
		return TRACER_SUPPORT;
	return TRACER_WRAPPER;
}

/* The two that hook other libraries' functions: one writes to the pool, and one to LTTng. */
static inline bool is_hook_library(const char *path)
{
	const char *name = string_base_name(path);

	return string_after(name, RECORDER_LIBRARY) || string_after(name, PRELOAD_LIBRARY);
}

#endif
