#ifndef TOOL_PLAN_SCRIPT_H
#define TOOL_PLAN_SCRIPT_H

#include "tool/plan/plan.h"

/* Prints a POSIX shell script that carries out the plan with the lttng command. */
void script_print(const struct request *request, const struct plan *plan);

#endif
