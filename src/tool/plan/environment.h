/* The variables that make a program traced. They are set for it alone. */
#ifndef TOOL_PLAN_ENVIRONMENT_H
#define TOOL_PLAN_ENVIRONMENT_H

#include "tool/plan/plan.h"

/* NAME=VALUE for all that are the same in every recording, but LD_PRELOAD. */
string_list environment_settings(const struct plan *plan);

/* All of them, for the daemon with this home, where links to libraries may be made. */
string_list environment_for_program(const struct plan *plan, const char *home,
				    const char *state_path);

#endif
