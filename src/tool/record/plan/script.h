/* SPDX-License-Identifier: MIT */
/* record --print-script. */
#ifndef TOOL_RECORD_PLAN_SCRIPT_H
#define TOOL_RECORD_PLAN_SCRIPT_H

#include "tool/record/plan/plan.h"

/* Prints a POSIX shell script that carries out the plan. Fails if a library is missing. */
bool script_print(const struct request *request, const struct plan *plan);

#endif
