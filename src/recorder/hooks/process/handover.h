/* SPDX-License-Identifier: MIT */
/*
 * Passes the recording on to the next program at an exec. The handover adds the tracer's variables
 * to the new environment if they are missing, and leaves a note so that record expects the program.
 * This code runs after vfork, so it allocates nothing. The caller provides handover_room() bytes
 * for the new environment.
 */
#ifndef RECORDER_HOOKS_PROCESS_HANDOVER_H
#define RECORDER_HOOKS_PROCESS_HANDOVER_H

#include <stddef.h>

#include "protocol/control/exec_check.h"

struct handover {
	enum obstacle obstacle;
	bool keeps_preload;
	unsigned note;
	const char *excused; /* the program, if it will run none of its own code (ldd) */
};

/* program is the name to put in the note. pid is 0 for a child that does not exist yet. */
void handover_begin(struct handover *handover, const struct exec_check *check, const char *program,
		    int pid, char *const *arguments, char *const *environment);

/* Call this if the program did not start. */
void handover_cancel(const struct handover *handover);

/* Whether the environment needs no change, apart from the variable that names the note. */
bool handover_is_idle(const struct handover *handover, char *const *environment);

size_t handover_room(char *const *environment);
char **handover_environment(const struct handover *handover, char *const *environment, void *room);

#endif
