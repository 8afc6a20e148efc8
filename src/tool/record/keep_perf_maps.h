/* Copies the files in which runtimes name their generated code into a trace. */
#ifndef TOOL_RECORD_KEEP_PERF_MAPS_H
#define TOOL_RECORD_KEEP_PERF_MAPS_H

#include <time.h>

#include "tool/system/identity.h"

/* Only a file that one of those users owns, and that has been written since then, is copied. */
void keep_perf_map(const char *trace, int pid, const identity_list *users, time_t since);

#endif
