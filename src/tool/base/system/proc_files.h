/* SPDX-License-Identifier: MIT */
/* What /proc says of a process. */
#ifndef TOOL_BASE_SYSTEM_PROC_FILES_H
#define TOOL_BASE_SYSTEM_PROC_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "tool/base/system/identity.h"

struct proc_text {
	char text[256];
};

/* The first line of a file that begins so, without that beginning and blanks. Empty if none does.
 */
struct proc_text proc_line(const char *path, const char *beginning);
/* The same for a line of the status of a process, such as "State:". */
struct proc_text proc_status(pid_t pid, const char *name);
/* Of a living thread, since most files are empty for a main thread that has ended. */
struct proc_text proc_path(pid_t pid, const char *name);

/* Whether its last thread is ending or has ended, even if its parent has yet to collect it. */
bool proc_has_ended(pid_t pid);

/* Root's if it can become root, and else its saved ids. */
struct identity proc_identity(pid_t pid);

typedef VECTOR(pid_t) thread_list;

thread_list proc_threads(pid_t pid);

/* A variable of the environment that it began with, or NULL. The caller frees it. */
char *proc_variable(pid_t pid, const char *name);

struct proc_mapping {
	uintptr_t start, end;
	uint64_t offset, device, inode;
	bool is_readable, is_executable;
	char *name;
};

typedef VECTOR(struct proc_mapping) mapping_list;

mapping_list proc_mappings(pid_t pid);
void proc_mappings_deinit(mapping_list *mappings);
/* Whether the name of one of its mappings has this in it. */
bool proc_has_mapped(pid_t pid, const char *text);

bool proc_read_memory(pid_t pid, uintptr_t address, void *bytes, size_t size);
bool proc_write_memory(pid_t pid, uintptr_t address, const void *bytes, size_t size);

#endif
