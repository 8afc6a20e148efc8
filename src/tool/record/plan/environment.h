/* SPDX-License-Identifier: MIT */
/* The variables that make a program traced. They are set for it alone. */
#ifndef TOOL_RECORD_PLAN_ENVIRONMENT_H
#define TOOL_RECORD_PLAN_ENVIRONMENT_H

#include "tool/record/plan/plan.h"

/* NAME=VALUE for lttng-ust in a session by hand. Under record, our library sees to them. */
string_list environment_settings(const struct plan *plan);

/* Those under record, given the home of its daemon, where links to libraries may be made. */
string_list environment_for_program(const struct plan *plan, const char *home,
				    const char *state_path);

#endif
