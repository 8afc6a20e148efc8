/* SPDX-License-Identifier: MIT */
/* The part of a profile that follows function calls, the locks of --locks, and CPU samples. */
#ifndef TOOL_ANALYSE_SUMS_TIME_PROFILE_TIME_H
#define TOOL_ANALYSE_SUMS_TIME_PROFILE_TIME_H

#include "tool/analyse/sums/profile.h"

/* Gives the time up to this event to the running function. Call it before selecting the event. */
void profile_pass_time(struct profile *profile, struct thread_activity *activity,
		       const struct event *event);
void profile_add_call_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event);
void profile_add_lock_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event, uint32_t site);
void profile_add_cpu_sample(struct profile *profile, const struct event *event, uint32_t site);

/* How long the thread has waited, at the trace's end, for a lock that it has not got; or -1. */
int64_t profile_open_wait(const struct profile *profile, const struct thread_activity *activity);

/* Tells the observer of the calls and waits that have not ended. */
void profile_show_open_spans(const struct profile *profile);

#endif
