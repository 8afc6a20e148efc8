/* SPDX-License-Identifier: MIT */
/* What record and report say of how the processes fared, though the trace lacks nothing for it. */
#ifndef TOOL_RECORD_COVERAGE_REMARKS_H
#define TOOL_RECORD_COVERAGE_REMARKS_H

#include "tool/record/coverage/process_notes.h"

/* Adds what the processes have told of their limits and of their children. */
void remarks_explain(const struct process_notes *notes, struct trace_health *health);

/* For a process whose end we have seen ourselves. Does nothing unless a signal killed it. */
void remarks_add_death(const struct process_notes *notes, struct trace_health *health,
		       const char *program, pid_t pid, int wait_status);

#endif
