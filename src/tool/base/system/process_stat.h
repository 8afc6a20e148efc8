/* SPDX-License-Identifier: MIT */
/* What /proc/PID/stat says. The library that the daemons preload has a copy of this too. */
#ifndef TOOL_BASE_SYSTEM_PROCESS_STAT_H
#define TOOL_BASE_SYSTEM_PROCESS_STAT_H

#include <stdbool.h>
#include <sys/types.h>

struct running_process {
	pid_t pid;
	pid_t parent;
	char name[16];
	bool is_zombie; /* all of its threads have ended */
	bool is_ending; /* it runs none of its own code any more; a zombie is too */
	bool is_stopped;
	bool has_main_thread;
	int wait_status; /* of a zombie, if we may know it; else 0 */
};

/* It also takes a thread's id. False if there is no such process, or if /proc hides it. */
bool process_read(pid_t pid, struct running_process *ret);

/* False unless /proc shows all of its ancestors, and that one is not among them. */
bool process_is_stranger_to(pid_t pid, pid_t ancestor);

#endif
