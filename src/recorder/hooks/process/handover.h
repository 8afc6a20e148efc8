/* SPDX-License-Identifier: MIT */
/*
 * Hands the recording on to the next program: its environment gets back what the tracer needs, and
 * record gets a note to expect it. This runs after vfork, so it allocates nothing, and the caller
 * provides the room for the new environment.
 */
#ifndef RECORDER_HOOKS_PROCESS_HANDOVER_H
#define RECORDER_HOOKS_PROCESS_HANDOVER_H

#include <stddef.h>

#include "protocol/control/exec_check.h"

struct handover {
	enum obstacle obstacle;
	bool keeps_preload;
	unsigned note;
	const char *excused; /* the program, if it will run no code of its own */
};

/* program is what the note calls it, and pid is 0 for a child that does not exist yet. */
void handover_begin(struct handover *handover, const struct exec_check *check, const char *program,
		    int pid, char *const *arguments, char *const *environment);

/* For when the program did not start. */
void handover_cancel(const struct handover *handover);

/* Whether the environment will do as it is, but for the note. */
bool handover_is_idle(const struct handover *handover, char *const *environment);

size_t handover_room(char *const *environment);
char **handover_environment(const struct handover *handover, char *const *environment, void *room);

#endif
