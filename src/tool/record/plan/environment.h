/* SPDX-License-Identifier: MIT */
/* The environment variables that make a program traced. They are set for that program alone. */
#ifndef TOOL_RECORD_PLAN_ENVIRONMENT_H
#define TOOL_RECORD_PLAN_ENVIRONMENT_H

#include "tool/record/plan/plan.h"

/*
 * The NAME=VALUE settings for --print-script. Under record itself none is needed: our library sets
 * lttng-ust's, and reads the sources from the shared file.
 */
string_list environment_settings(const struct request *request, const struct plan *plan);

/*
 * The value of LD_PRELOAD under record, for the caller to free. A library whose path LD_PRELOAD
 * cannot hold gets a link in home, the private daemon's directory. Prints an error and returns NULL
 * if a library is missing.
 */
char *environment_preload(const struct plan *plan, const char *home);

#endif
