/* SPDX-License-Identifier: MIT */
/* The addresses in a running process that attaching calls, and the code that it must avoid. */
#ifndef TOOL_RECORD_ATTACH_REMOTE_SYMBOLS_H
#define TOOL_RECORD_ATTACH_REMOTE_SYMBOLS_H

#include <stdbool.h>

#include "tool/record/attach/process_view.h"

enum code_owner {
	CODE_OF_PROGRAM,
	CODE_OF_LIBC,
	CODE_OF_HOOKS,
	CODE_OFF_LIMITS, /* the loader, an allocator, the tracer, sigreturn or unknown code */
};

/* Whatever was not found is NULL or 0. */
struct remote_symbols {
	pid_t pid;
	const char *library; /* the name of our library that is to be called */
	struct process_view view;
	VECTOR(enum code_owner) owners; /* of each module */
	const struct process_module *libc, *ours;
	bool has_loader, has_sanitizer, has_own_malloc;
	uintptr_t dlopen, syscall, pthread_create, sched_yield, attach_function;
	uintptr_t signal_return; /* the code that ends a signal handler */
	intptr_t errno_offset;	 /* from a thread's pointer */
};

/* Prints an error and returns false on failure. Deinit the symbols in either case. */
bool remote_symbols_init(struct remote_symbols *symbols, pid_t pid,
			 const struct process_reader *reader, const char *library);
void remote_symbols_deinit(struct remote_symbols *symbols);

enum code_owner remote_symbols_owner(const struct remote_symbols *symbols, uintptr_t address);

#endif
