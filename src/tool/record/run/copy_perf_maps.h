/* SPDX-License-Identifier: MIT */
/* Copies /tmp/perf-PID.map, in which a JIT compiler names its generated code, into the trace. */
#ifndef TOOL_RECORD_RUN_COPY_PERF_MAPS_H
#define TOOL_RECORD_RUN_COPY_PERF_MAPS_H

#include <time.h>

#include "tool/base/system/identity.h"

/* Copies the file only if one of the users owns it, and it was modified at or after "since". */
void copy_perf_map(const char *trace, int pid, const identity_list *users, time_t since);

#endif
