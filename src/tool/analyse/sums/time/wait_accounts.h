/* SPDX-License-Identifier: MIT */
/*
 * The part of a profile that follows --waits: the calls that blocked, those that never returned,
 * and the kernel's account of each thread, which has the time for which it slept in any other way.
 */
#ifndef TOOL_ANALYSE_SUMS_TIME_WAIT_ACCOUNTS_H
#define TOOL_ANALYSE_SUMS_TIME_WAIT_ACCOUNTS_H

#include "tool/analyse/sums/sums.h"

void profile_add_wait(struct profile *profile, struct thread_waits *waits,
		      const struct event *event, uint32_t site);
void profile_begin_wait(struct profile *profile, struct thread_waits *waits,
			const struct event *event);
void profile_add_wait_account(struct profile *profile, struct thread_waits *waits,
			      const struct event *event);

/* For the threads that did not tell of their end: their open waits, or else their last moments. */
void sum_unended_waits(struct sums *sums);

/* Tells the observer of those waits. */
void profile_show_unended_waits(const struct profile *profile);

#endif
