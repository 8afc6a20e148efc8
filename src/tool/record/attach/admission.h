/* SPDX-License-Identifier: MIT */
/* Whether a running process can be recorded, as far as can be told without touching it. */
#ifndef TOOL_RECORD_ATTACH_ADMISSION_H
#define TOOL_RECORD_ATTACH_ADMISSION_H

#include <stdbool.h>

#include "tool/model/process_reader.h"

/* Why a process cannot be recorded. A NULL cause says that it can. */
struct refusal {
	char *cause; /* a clause about "it", with no full stop; the caller frees it */
	const char *cure;
};

/* Ends the tool with the cause and the cure. */
_Noreturn void refusal_end_tool(pid_t pid, struct refusal refusal);

/* For a pid that the user has given. Ends the tool unless it is a process that we may enter. */
void admission_require_rights(pid_t pid);

/* library is the name of the one of ours that it would load. */
struct refusal admission_check(pid_t pid, const struct process_reader *reader, const char *library,
			       uint64_t buffer_bytes);

bool admission_fears_seccomp(pid_t pid);

#endif
