/* Tells the tracer's libraries, LTTng's and ours, from a program's by their file names. */
#ifndef COMMON_FORMAT_TRACER_LIBRARY_H
#define COMMON_FORMAT_TRACER_LIBRARY_H

#include "common/base/string.h"

#define PRELOAD_LIBRARY "liblttng-ust-callstack-preload.so"
#define PROVIDER_LIBRARY "liblttng-ust-callstack.so"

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

#endif
