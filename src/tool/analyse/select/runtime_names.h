/* SPDX-License-Identifier: MIT */
/* Classifies the functions and libraries of the runtimes by their names. A name may be NULL. */
#ifndef TOOL_ANALYSE_SELECT_RUNTIME_NAMES_H
#define TOOL_ANALYSE_SELECT_RUNTIME_NAMES_H

#include <stdbool.h>

enum runtime_name_kind {
	/* Symbols of libc that allocate for libc itself, and give the caller nothing to free. */
	RETAINING_SYMBOL,
	/*
	 * Symbols that return their own allocation to the caller, but whose callees allocate for
	 * libc.
	 */
	SHALLOW_SYMBOL,
	/*
	 * Symbols that stand between a program and malloc. They are needed for frames that have no
	 * module.
	 */
	PASSING_SYMBOL,
	/* The symbol through which LTTng's fd wrapper passes on the program's fclose. */
	CLOSING_SYMBOL,
	/* The loader's symbol that allocates a new thread's table of thread-local storage. */
	THREAD_TABLE_SYMBOL,
	/*
	 * Demangled names of functions that keep everything that is allocated under them. They call
	 * none of the program's code except its allocator, and they may be statically linked into
	 * the program.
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
	/* Demangled names of functions that only pass on a request for memory. */
	ALLOCATOR_FUNCTION,
	/* Demangled names of functions that only pass on a call, as in a std::function. */
	INVOKING_FUNCTION,
	/*
	 * ROS 2's own functions and libraries, and those of its functions that run the callbacks.
	 */
	ROS2_FUNCTION,
	ROS2_MODULE,
	ROS2_DISPATCHING_FUNCTION,
	RUNTIME_NAME_KINDS
};

bool is_runtime_name(enum runtime_name_kind kind, const char *name);

#endif
