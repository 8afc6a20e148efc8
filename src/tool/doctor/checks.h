/* SPDX-License-Identifier: MIT */
/* The checks behind doctor and record. */
#ifndef TOOL_DOCTOR_CHECKS_H
#define TOOL_DOCTOR_CHECKS_H

#include "tool/doctor/findings.h"
#include "tool/doctor/target.h"
#include "tool/record/run/recorder.h"

/* Returns whether LTTng is there, and new enough. */
bool check_session_daemon(struct findings *findings);
/* Ends with a tiny real recording. */
void check_installation(struct findings *findings);

/* What earlier tracing left in shared memory, and keeps programs from sessions made by hand. */
void check_leftovers(struct findings *findings, bool is_problem);

/* Whether these sources of events (see tool/record/plan/request.h) can be recorded from it. */
void check_program(struct findings *findings, const struct target *target, unsigned sources);

void check_session(struct findings *findings, const char *name);
void check_trace(struct findings *findings, const char *path);
/* For a session that is still writing it: only whether the events so far have stacks. */
void check_trace_so_far(struct findings *findings, const char *path);

/* Whether stacks can be followed through a module, and named. */
void check_module(struct findings *findings, const char *path, const struct elf_info *info);

/* Says why a recording holds no event, when no earlier problem does. */
void explain_empty_recording(struct findings *findings, const struct request *request,
			     const struct outcome *outcome);

/* What check_trace prints about the files of its modules, for a pack. The caller frees it. */
char *spell_module_findings(const char *path);

#endif
