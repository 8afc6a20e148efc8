/* SPDX-License-Identifier: MIT */
/* The tracepoints on the page's timeline, and the edges at which a chosen time can begin and end.
 */
#ifndef TOOL_SHOW_PAGE_TIMELINE_H
#define TOOL_SHOW_PAGE_TIMELINE_H

#include "tool/show/page/page_data.h"

/* Every event of a tracepoint is logged as one of these, whether or not it is selected. */
struct logged_event {
	int64_t time;
	uint32_t thread, name;
};

/* An event that the timeline shows. */
struct mark {
	size_t logged; /* its index in the log */
	int64_t next;  /* the time of its thread's next tracepoint, or the end of the timeline */
	char *fields;
};

/*
 * One tracepoint. If it has too many events, the marks are an even sample of them. Each tracepoint
 * has its own sample, so that a frequent one cannot crowd out a rare one.
 */
struct tracepoint {
	uint32_t name;
	uint64_t count, stride;
	VECTOR(struct mark) marks;
};

struct timeline {
	VECTOR(struct logged_event) log;
	VECTOR(struct tracepoint) tracepoints;
	uint64_t count; /* of the selected events */
};

void timeline_deinit(struct timeline *timeline);

/* Adds a tracepoint's event to the profile and to the timeline. */
void timeline_add(struct timeline *timeline, struct profile *profile, const struct event *event);

/* Thins the frequent tracepoints out, puts the rarest first, and writes them all. */
void timeline_write(struct timeline *timeline, struct page_data *page, size_t text_budget);

/* The part of the trace that the report's own options select, counted from its first event. */
struct period timeline_period(const struct report *report);

/* After timeline_write: proposes edges at about so many round steps, and at so many marks. */
void timeline_propose_edges(const struct timeline *timeline, const struct report *report,
			    size_t steps, size_t marks, edge_proposals *edges);

#endif
