/* SPDX-License-Identifier: MIT */
/* The recorded command and its descendants. We are a subreaper, so orphans become our children. */
#ifndef TOOL_RECORD_RUN_PROGRAM_H
#define TOOL_RECORD_RUN_PROGRAM_H

#include "tool/base/system/child_process.h"
#include "tool/base/util/strings.h"
#include "tool/record/run/signals.h"

enum {
	STATUS_OWN_FAILURE = 125,
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
};

/* The name of the command's process until it runs the command. */
#define PROGRAM_WAITING_NAME "lttng-starting"

struct program {
	pid_t pid;
	int gate; /* a socket: one byte starts the exec, and an errno comes back if that fails */
	bool is_waiting; /* for that byte */
	bool has_ended;
	int wait_status;
	process_list strangers; /* our children that are not the command's */
};

/* Prints why the command cannot be run, and returns the exit status for that. */
int program_refuse(const char *name, int error);

/* Forks the process, which waits for program_run. settings are NAME=VALUE. Prints any error. */
bool program_init(struct program *program, char *const *command, const string_list *settings,
		  const struct signals *signals);
/* Ends the child if program_run was never called. */
void program_deinit(struct program *program);

/* Lets the command run. Returns 0, or the errno with which exec failed. */
int program_run(struct program *program);

/* Reaps the children that have ended. */
void program_reap(struct program *program);

/* The command, if it still runs, and its descendants. */
process_list program_processes(const struct program *program);

/* Forwards a signal to the command, unless the command has received it already. */
void program_forward(const struct program *program, const struct arrival *arrival);

/* Leaves a helper that was started after program_init out of program_processes. pid may be 0. */
void program_ignore(struct program *program, pid_t pid);

#endif
