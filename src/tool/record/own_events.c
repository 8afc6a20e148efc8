#include "tool/record/own_events.h"

#include <fnmatch.h>

#include "tool/trace/source.h"

/* A custom allocator's events are the program's: they come through the provider's C API. */
static bool is_own(const struct event_layout *layout)
{
	return !event_kind_is_bookkeeping(layout->kind) &&
	       fnmatch("lttng_ust_@(libc|callstack_!(heap)):*", layout->name, FNM_EXTMATCH) != 0;
}

static bool has_own_events(void *count, struct channel_layout *channel)
{
	bool has = false;

	(void) count;
	vector_for_each(layout, &channel->events) {
		layout->user_value = is_own(layout);
		has |= layout->user_value;
	}
	return has && channel->stacks.count;
}

static bool count_event(void *count, const struct source_event *event)
{
	*(uint64_t *) count += event->layout->user_value;
	return true;
}

uint64_t own_events_count(const char *trace)
{
	struct trace_health health = { 0 };
	uint64_t count = 0;
	struct source_listener listener = { .channel = has_own_events,
					    .event = count_event,
					    .data = &count };

	/* Whoever reads the trace is told what is wrong with it. */
	free(source_read(trace, &listener, &health));
	trace_health_deinit(&health);
	return count;
}
