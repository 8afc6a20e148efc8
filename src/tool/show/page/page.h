/* SPDX-License-Identifier: MIT */
/*
 * What the command gives the HTML format, beyond what every format gets. An observer of all events
 * would keep the reader from passing the heap's calls in batches, which is several times faster.
 */
#ifndef TOOL_SHOW_PAGE_PAGE_H
#define TOOL_SHOW_PAGE_PAGE_H

#include "tool/model/call_queue.h"
#include "tool/show/formats/report.h"

/* The members mean the same as those of event_listener and call_listener in reader.h. */
struct page_listener {
	bool (*add_event)(void *data, const struct event *event);
	bool (*takes_calls)(void *data);
	bool (*takes_calls_of)(void *data, uint32_t stack);
	call_consumer *add_calls;
	void *data;
};

typedef void page_reader(const struct report *report, struct trace_info *trace,
			 const struct page_listener *listener);

/* Says how to read a trace again. Call this after the format's begin. */
void page_set_reader(const struct report *report, page_reader *read);

/* During the first reading, call this for each tracepoint in place of profile_add. */
void page_add_tracepoint(const struct report *report, struct profile *profile,
			 const struct event *event);

#endif
