/* SPDX-License-Identifier: MIT */
/* Checks whether a running process can be recorded, as far as is possible without stopping it. */
#ifndef TOOL_RECORD_ATTACH_ADMISSION_H
#define TOOL_RECORD_ATTACH_ADMISSION_H

#include <stdbool.h>

#include "tool/model/process_reader.h"

/* Why a process cannot be recorded. A NULL cause says that it can. */
struct refusal {
	char *cause; /* a clause about "it", with no full stop; the caller frees it */
	const char *cure;
};

/* For when record cannot start the helper process that would examine or enter the process. */
struct refusal refusal_for_own_failure(void);

/* Prints the cause and the cure as an error. */
void refusal_print(pid_t pid, struct refusal refusal);

/* For a pid that the user gave. Prints an error and returns false unless we may ptrace it. */
bool admission_require_rights(pid_t pid);

/* library is the name of our library that the process would load. */
struct refusal admission_check(pid_t pid, const struct process_reader *reader, const char *library,
			       uint64_t buffer_bytes);

bool admission_fears_seccomp(pid_t pid);

#endif
