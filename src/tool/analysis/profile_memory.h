/* The part of a profile that follows heaps, mappings and threads that must be joined. */
#ifndef TOOL_ANALYSIS_PROFILE_MEMORY_H
#define TOOL_ANALYSIS_PROFILE_MEMORY_H

#include "tool/analysis/profile.h"

void profile_add_heap_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event, uint32_t site);
void profile_add_mapping_event(struct profile *profile, const struct event *event, uint32_t site);
void profile_add_thread_event(struct profile *profile, const struct event *event, bool is_selected);
void profile_add_scan_event(struct profile *profile, const struct event *event);

#endif
