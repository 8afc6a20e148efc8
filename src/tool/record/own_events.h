/* Counts the program's own tracepoints in a finished trace: those that our hooks did not fire. */
#ifndef TOOL_RECORD_OWN_EVENTS_H
#define TOOL_RECORD_OWN_EVENTS_H

#include <stdint.h>

uint64_t own_events_count(const char *trace);

#endif
