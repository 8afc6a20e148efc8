/* The part of a profile that follows function calls and waits for locks. */
#ifndef TOOL_ANALYSIS_PROFILE_TIME_H
#define TOOL_ANALYSIS_PROFILE_TIME_H

#include "tool/analysis/profile.h"

/* Gives the time up to this event to the running function. Call it before selecting the event. */
void profile_pass_time(struct profile *profile, struct thread_activity *activity,
		       const struct event *event);
void profile_add_call_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event);
void profile_add_lock_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event, bool is_selected);
void profile_finish_calls(struct profile *profile);

#endif
