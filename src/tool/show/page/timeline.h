/* SPDX-License-Identifier: MIT */
/* What the page shows over time, and the instants at which its selections can begin and end. */
#ifndef TOOL_SHOW_PAGE_TIMELINE_H
#define TOOL_SHOW_PAGE_TIMELINE_H

#include "tool/show/page/page_data.h"

struct marker {
	int64_t time;
	const struct thread *thread;
	char *fields;
};

/* An even sample of one tracepoint's events, so that a frequent one cannot crowd out a rare one. */
struct marker_series {
	uint32_t name;
	uint64_t count, stride;
	VECTOR(struct marker) marks;
};

struct timeline {
	VECTOR(struct marker_series) series;
	uint64_t count;
};

void timeline_deinit(struct timeline *timeline);

/* For a profile's observer, with the timeline as its data. */
void timeline_note_event(void *data, const struct event *event);

/* Writes the heaps and the tracepoints, and thins the frequent ones out. */
void timeline_write(struct timeline *timeline, struct page_data *page, size_t text_budget);

/* Then this adds edges: of about so many round steps, and at so many marks, the rarest first. */
void timeline_add_edges(const struct timeline *timeline, const struct report *report, size_t steps,
			size_t marks, time_list *edges);

#endif
