/* SPDX-License-Identifier: MIT */
/* The part of a profile that knows each resource by its key, beside the heap that counts them. */
#ifndef TOOL_ANALYSE_SUMS_PROFILE_RESOURCES_H
#define TOOL_ANALYSE_SUMS_PROFILE_RESOURCES_H

#include "tool/analyse/sums/profile.h"

void profile_add_resource_event(struct profile *profile, struct thread_activity *activity,
				const struct event *event, uint32_t site);

#endif
