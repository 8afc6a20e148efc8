/* SPDX-License-Identifier: MIT */
/*
 * Lays CPU samples and waits out as a flame chart: for each thread, slices of time that nest as the
 * functions of the stacks do. The Perfetto export and the CTF export both draw these slices.
 */
#ifndef TOOL_SHOW_FORMATS_STACK_SLICES_H
#define TOOL_SHOW_FORMATS_STACK_SLICES_H

#include "tool/show/formats/report.h"

/* The samples and waits of a trace, in any order. All zeroes is an empty list. */
typedef VECTOR(struct span) span_list;

/* Adds the event as a span that covers its CPU time, if the event is a CPU sample. */
void span_list_add_sample(span_list *spans, const struct event *event);

static inline bool span_is_wait(const struct span *span)
{
	return span->blocking_call || span->mutex;
}

/* The call that blocked, such as "read". */
const char *span_wait_name(const struct report *report, const struct span *wait);

struct stack_slice {
	const struct thread *thread;
	const char *name;
	int64_t start, end;
	const struct span *wait; /* set in the innermost slice of a wait; otherwise NULL */
	/* Many starts and ends have equal times. These numbers put them in an order that nests. */
	size_t start_order, end_order;
};

typedef VECTOR(struct stack_slice) stack_slice_list;

/*
 * Sorts the spans, and returns their slices, in which each caller comes before its callees. The
 * slices point into the list of spans.
 */
stack_slice_list stack_slices_make(const struct report *report, span_list *spans);

#endif
