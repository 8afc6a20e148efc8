/* SPDX-License-Identifier: MIT */
/* The checks that doctor runs. record runs some of them too, and prints only the problems. */
#ifndef TOOL_DOCTOR_CHECKS_H
#define TOOL_DOCTOR_CHECKS_H

#include "tool/doctor/findings.h"
#include "tool/doctor/target.h"
#include "tool/record/run/recorder.h"

/* Returns whether LTTng is there, and new enough. */
bool check_session_daemon(struct findings *findings);
/* Checks LTTng and our libraries, and then makes a tiny real recording. */
void check_installation(struct findings *findings);

/* Looks for stale files in /dev/shm that keep programs from joining sessions made by hand. */
void check_leftovers(struct findings *findings, bool is_problem);

/* Checks that these sources of events (see event_sources.h) can be recorded from the program. */
void check_program(struct findings *findings, const struct target *target, unsigned sources);

void check_session(struct findings *findings, const char *name);
void check_trace(struct findings *findings, const char *path);
/* For a trace that is still being written: checks only that the events so far have stacks. */
void check_trace_so_far(struct findings *findings, const char *path);

/* Whether stacks can be followed through a module, and named. */
void check_module(struct findings *findings, const char *path, const struct elf_info *info);

/* Prints why a recording holds no event. */
void explain_empty_recording(struct findings *findings, const struct request *request,
			     const struct outcome *outcome);

/* The text that check_trace prints about the modules' files, for a pack. The caller frees it. */
char *spell_module_findings(const char *path);

#endif
