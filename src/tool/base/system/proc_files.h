/* SPDX-License-Identifier: MIT */
/* Reads a process's status, threads, mappings and memory from /proc. */
#ifndef TOOL_BASE_SYSTEM_PROC_FILES_H
#define TOOL_BASE_SYSTEM_PROC_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "tool/base/system/identity.h"

struct proc_text {
	char text[256];
};

/* The rest of the file's first line with this beginning, less leading blanks; or "". */
struct proc_text proc_line(const char *path, const char *beginning);
/* proc_line for /proc/PID/status, with a name such as "State:". */
struct proc_text proc_status(pid_t pid, const char *name);
/*
 * /proc/PID/NAME. If the main thread has exited, most of its files are empty, so another's is used.
 */
struct proc_text proc_path(pid_t pid, const char *name);

/* Whether the process is exiting or has exited, even if its parent has not reaped it yet. */
bool proc_has_ended(pid_t pid);

/* The process's saved IDs, or root's if any of its IDs is root's. */
struct identity proc_identity(pid_t pid);

typedef VECTOR(pid_t) thread_list;

thread_list proc_threads(pid_t pid);

/* A variable of the process's initial environment, or NULL. The caller frees it. */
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
/* Whether the path of one of the process's mappings contains the text. */
bool proc_has_mapped(pid_t pid, const char *text);

/* Likewise, given a file descriptor for /proc/PID/maps, or -1. It closes the descriptor. */
bool proc_maps_hold(int maps, const char *text);

bool proc_read_memory(pid_t pid, uintptr_t address, void *bytes, size_t size);
bool proc_write_memory(pid_t pid, uintptr_t address, const void *bytes, size_t size);

#endif
