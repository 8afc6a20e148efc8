/* SPDX-License-Identifier: MIT */
/* The analyser of --functions. It gives each thread's time to the function that is running. */
#ifndef TOOL_ANALYSE_TIME_FUNCTION_ANALYSER_H
#define TOOL_ANALYSE_TIME_FUNCTION_ANALYSER_H

#include "tool/analyse/core/sums.h"

/* Gives the time up to this event to the running function. Call it before selecting the event. */
void functions_pass_time(struct profile *profile, const struct event *event);

/*
 * Returns the time up to which the thread has been charged to functions, or 0 if no function is
 * running.
 */
int64_t functions_clock(const struct profile *profile, const struct thread *thread);

#endif
