/* SPDX-License-Identifier: MIT */
/* Parses /proc/PID/stat. daemon_preload.c is linked with this too. */
#ifndef TOOL_BASE_SYSTEM_PROCESS_STAT_H
#define TOOL_BASE_SYSTEM_PROCESS_STAT_H

#include <stdbool.h>
#include <sys/types.h>

struct running_process {
	pid_t pid;
	pid_t parent;
	char name[16];
	bool is_zombie; /* all of its threads have ended */
	bool is_ending; /* it has begun to exit, or is a zombie */
	bool is_stopped;
	bool has_main_thread;
	int wait_status; /* of a zombie, if we may read it; otherwise 0 */
};

/* pid may be a thread's ID. Returns false if there is no such process, or /proc hides it. */
bool process_read(pid_t pid, struct running_process *ret);

/* True only if /proc shows all of the process's ancestors, and ancestor is not among them. */
bool process_is_stranger_to(pid_t pid, pid_t ancestor);

#endif
