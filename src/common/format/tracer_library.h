/* SPDX-License-Identifier: MIT */
/* Recognises the tracer's libraries, both LTTng's and this project's, by their file names. */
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
	TRACER_SUPPORT, /* liblttng-ust's helper libraries, and the provider */
	/*
	 * Wraps functions that the program calls. The calls that a wrapper forwards count as the
	 * program's, not as the tracer's.
	 */
	TRACER_WRAPPER,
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

/*
 * Whether this is one of our two libraries that hook other libraries' functions. The recorder
 * writes events to the shared pool, and the preload library writes them through LTTng.
 */
static inline bool is_hook_library(const char *path)
{
	const char *name = string_base_name(path);

	return string_after(name, RECORDER_LIBRARY) || string_after(name, PRELOAD_LIBRARY);
}

#endif
