/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/context_counters.h"

#include "protocol/events/realtime_events.h"
#include "tool/model/call_tree.h"
#include "tool/model/process.h"

void context_counters_deinit(struct context_counters *counters)
{
	vector_deinit(&counters->latest);
	field_value_deinit(&counters->text);
}

static bool parse(const struct field_value *value, struct counter_values *ret)
{
	char *at = value->text.items;

	if (value->type != FIELD_IS_TEXT || value->text.count != COUNTERS_TEXT_SIZE - 1)
		return false;
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
		const char *end = at + (counter > 0) + counter_digits(counter);

		ret->of[counter] = strtoull(at, &at, 16);
		if (at != end)
			return false;
	}
	return ret->are_known = true;
}

bool context_counters_read(struct context_counters *counters, const struct event *tracepoint,
			   const char *context, struct event *ret)
{
	struct counter_values *latest =
		annotation_at(&counters->latest, tracepoint->thread->number);
	struct counter_values now;
	int64_t change[COUNTER_COUNT];

	if (!event_find_field(tracepoint, context, &counters->text) ||
	    !parse(&counters->text, &now))
		return false;
	for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
		change[counter] = (int64_t) ((now.of[counter] - latest->of[counter]) %
					     (UINT64_C(1) << 4 * counter_digits(counter)));
	*ret = *tracepoint;
	ret->kind = EVENT_COUNTERS;
	ret->stack = ROOT_NO_STACK;
	/* The faults are left out, since the context cannot tell the tracer's from the program's.
	 */
	ret->counters.cpu_time = change[COUNTER_CPU_TIME];
	ret->counters.run_delay = change[COUNTER_RUN_DELAY];
	ret->counters.sleeps = change[COUNTER_SLEEPS];
	ret->counters.flags = (latest->are_known ? 0 : COUNTERS_ARE_FIRST) |
			      (change[COUNTER_PREEMPTIONS] ? COUNTERS_SHOW_PREEMPTION : 0) |
			      (now.of[COUNTER_RUN_DELAY] ? COUNTERS_HAVE_DELAY : 0);
	*latest = now;
	return true;
}
