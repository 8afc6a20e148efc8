/* SPDX-License-Identifier: MIT */
/* Remarks: facts about a process, such as its death by a signal, that cost the trace no events. */
#ifndef TOOL_RECORD_COVERAGE_REMARKS_H
#define TOOL_RECORD_COVERAGE_REMARKS_H

#include "tool/record/coverage/process_notes.h"

/* Adds the processes' own remarks, on their memory limits and on children that were killed. */
void remarks_explain(const struct process_notes *notes, struct trace_health *health);

/* For a process whose end we have seen ourselves. Does nothing unless a signal killed it. */
void remarks_add_death(const struct process_notes *notes, struct trace_health *health,
		       const char *program, pid_t pid, int wait_status);

#endif
