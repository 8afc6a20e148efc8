/* SPDX-License-Identifier: MIT */
/* Findings that the checks of a session and of a trace share, worded as report words them. */
#ifndef TOOL_DOCTOR_CURES_H
#define TOOL_DOCTOR_CURES_H

#include "tool/analyse/caveats/diagnosis.h"
#include "tool/doctor/findings.h"

/* A problem and its cure. */
void finding_of_diagnosis(struct findings *findings, const struct diagnosis *diagnosis);
void finding_of_fault(struct findings *findings, enum session_fault fault);

/* These print only the cure, after the caller has printed the problem. */
void cure_context_name(struct findings *findings);
void cure_missing_provider(struct findings *findings);
void cure_lost_events(struct findings *findings, uint64_t subbuffer_size, bool is_of_ros2);

/* name is what follows "$app.callstack:". */
bool context_holds_addresses(const char *name);

#endif
