/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/echoes.h"

#include "tool/model/call_tree.h"
#include "tool/model/process.h"

/* A thread can be preempted between the two. */
#define LATEST_ECHO_NANOSECONDS 100000000

void echo_filter_deinit(struct echo_filter *filter)
{
	vector_deinit(&filter->by_name);
	vector_deinit(&filter->by_thread);
}

void echo_filter_declare(struct echo_filter *filter, uint32_t name, const void *trace)
{
	struct declared_tracepoint *declared = annotation_at(&filter->by_name, name);

	declared->trace = declared->trace ?: trace;
	declared->is_in_several |= declared->trace != trace;
}

bool is_echo(struct echo_filter *filter, const struct event *event, const void *trace)
{
	struct latest_tracepoint *latest;

	if (event->kind != EVENT_TRACEPOINT || !event->thread->tid ||
	    !annotation_at(&filter->by_name, event->name)->is_in_several)
		return false;
	latest = annotation_at(&filter->by_thread, event->thread->number);
	if (latest->name == event->name && latest->trace != trace &&
	    latest->echoing_trace != trace &&
	    event->time - latest->time < LATEST_ECHO_NANOSECONDS) {
		latest->echoing_trace = trace;
		return true;
	}
	*latest = (struct latest_tracepoint){ event->name, event->time, trace, NULL };
	return false;
}
