/* SPDX-License-Identifier: MIT */
/* Collects the caveats of an answer: those about the trace, the selection and the measure. */
#ifndef TOOL_ANALYSE_CAVEATS_CAVEATS_H
#define TOOL_ANALYSE_CAVEATS_CAVEATS_H

#include "tool/analyse/caveats/diagnosis.h"
#include "tool/analyse/core/sums.h"

void caveats_add_fault(caveat_list *caveats, enum session_fault fault, enum doubt doubt);

/* Adds the caveats about lost events and damaged files. record uses these for its last line. */
void caveats_of_health(caveat_list *caveats, const struct trace_health *health, enum doubt doubt);

/*
 * Adds the caveats about a trace and its selected events. events_by_root counts those events by the
 * way in which their stacks end.
 */
void caveats_of_trace(caveat_list *caveats, const struct selector *selector,
		      const int64_t *events_by_root, enum quantity measure);

/* Adds all the caveats of a measure: those of the trace, and those that the analysers find. */
void caveats_of_sums(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/*
 * Adds the caveats about frames that could not be named. Call it after the frames have been shown.
 * It covers the modules in `shown`, or all modules if that is NULL.
 */
void caveats_of_names(caveat_list *caveats, const struct stack_table *stacks,
		      const module_set *shown);

/* The functions below are parts of caveats_of_sums. */

/* Options that matched nothing. */
void caveats_of_selection(caveat_list *caveats, const struct selector *selector);

/* Stacks that are too incomplete for --focus or --ignore to judge. */
void caveats_of_unjudged_stacks(caveat_list *caveats, const struct sums *sums,
				enum quantity measure);

/* Stretches whose duration is known, but not all that happened in them. */
void caveats_of_stretches(caveat_list *caveats, const struct sums *sums, enum quantity measure);

#endif
