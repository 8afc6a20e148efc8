/* SPDX-License-Identifier: MIT */
/* The filters for --under and --under-library, with a warning if the program has no such thing. */
#ifndef TOOL_DOCTOR_UNDER_H
#define TOOL_DOCTOR_UNDER_H

#include "tool/doctor/findings.h"
#include "tool/doctor/target.h"

/* The unwinder is as in tool/record/plan/stack_filter.h. The caller frees the result. */
char *under_function(struct findings *findings, const struct target *target, const char *function,
		     const char *unwinder);
char *under_library(struct findings *findings, const struct target *target, const char *library,
		    const char *unwinder);

#endif
