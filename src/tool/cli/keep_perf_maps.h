#ifndef TOOL_CLI_KEEP_PERF_MAPS_H
#define TOOL_CLI_KEEP_PERF_MAPS_H

#include <time.h>

/* Copies into the trace the map files that its processes have written to since that time. */
void keep_perf_maps_of(const char *trace, time_t since);

#endif
