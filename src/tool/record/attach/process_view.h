/* SPDX-License-Identifier: MIT */
/*
 * Looks up functions and unwinds stacks in a running process. The process controls its files and
 * stacks, so a child without privileges parses them, and answers our queries over a socket.
 */
#ifndef TOOL_RECORD_ATTACH_PROCESS_VIEW_H
#define TOOL_RECORD_ATTACH_PROCESS_VIEW_H

#include "tool/record/attach/process_modules.h"

enum {
	DEEPEST_STACK = 4096
};

struct process_view {
	process_module_list modules;
	pid_t child;
	int socket;
};

/* Prints an error and returns false if the child cannot start. Deinit the view in either case. */
bool process_view_init(struct process_view *view, pid_t pid, const mapping_list *mappings,
		       const struct process_reader *reader);
void process_view_deinit(struct process_view *view);

/* As in process_reader.h. Both give 0 once the child has failed. */
uintptr_t process_view_find_function(const struct process_view *view,
				     const struct process_module *module, const char *name);
unsigned process_view_read_stack(const struct process_view *view,
				 const struct thread_registers *registers,
				 uintptr_t frames[DEEPEST_STACK]);

#endif
