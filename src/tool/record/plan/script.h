/* SPDX-License-Identifier: MIT */
#ifndef TOOL_RECORD_PLAN_SCRIPT_H
#define TOOL_RECORD_PLAN_SCRIPT_H

#include "tool/record/plan/plan.h"

/* Prints a POSIX shell script that carries out the plan with the lttng command. */
bool script_print(const struct request *request, const struct plan *plan);

#endif
