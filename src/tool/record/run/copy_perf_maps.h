/* SPDX-License-Identifier: MIT */
/* Copies the files in which runtimes name their generated code into a trace. */
#ifndef TOOL_RECORD_RUN_COPY_PERF_MAPS_H
#define TOOL_RECORD_RUN_COPY_PERF_MAPS_H

#include <time.h>

#include "tool/base/system/identity.h"

/* Only a file that one of those users owns, and that has been written since then, is copied. */
void copy_perf_map(const char *trace, int pid, const identity_list *users, time_t since);

#endif
