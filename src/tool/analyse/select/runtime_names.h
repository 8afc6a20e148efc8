/* SPDX-License-Identifier: MIT */
/* What is known of the runtimes' functions and libraries, by their names. A symbol may be NULL. */
#ifndef TOOL_ANALYSE_SELECT_RUNTIME_NAMES_H
#define TOOL_ANALYSE_SELECT_RUNTIME_NAMES_H

#include <stdbool.h>

enum runtime_name_kind {
	/* Symbols of libc's that allocate for libc, and give the caller nothing to free. */
	RETAINING_SYMBOL,
	/* Those that hand out what they allocate themselves, and keep what their callees do. */
	SHALLOW_SYMBOL,
	/* What stands between a program and malloc, for frames that name no module. */
	PASSING_SYMBOL,
	/* Where LTTng's fd wrapper passes the program's fclose on. */
	CLOSING_SYMBOL,
	/* The loader's, which allocates a new thread's table of thread-local storage. */
	THREAD_TABLE_SYMBOL,
	/*
	 * Demangled names of functions that keep all that is allocated under them. They call no
	 * code of the program's but its allocator, and they may be linked into it.
	 */
	RETAINING_FUNCTION,
	/* Rust's start-up code, and the frame under which it runs main. */
	RUST_START_FUNCTION,
	RUST_MAIN_FUNCTION,
	/* Libraries that pass calls on like libc, and keep what their constructors allocate. */
	PASSING_MODULE,
	/* Libraries that keep what they allocate, unless through a HANDING_SYMBOL. */
	RETAINING_MODULE,
	HANDING_SYMBOL,
	/* Demangled names of what only passes a request for memory on. */
	ALLOCATOR_FUNCTION,
	/* Demangled names of what only passes a call on, as for a std::function. */
	INVOKING_FUNCTION,
	/* ROS 2's own code; and of that, what runs the callbacks. */
	ROS2_FUNCTION,
	ROS2_MODULE,
	ROS2_DISPATCHING_FUNCTION,
	RUNTIME_NAME_KINDS
};

bool is_runtime_name(enum runtime_name_kind kind, const char *name);

#endif
