/* SPDX-License-Identifier: MIT */
/*
 * Slices the waits of --waits. A wait counts for as much of it as lies in the chosen time, so one
 * that crosses an edge goes into the page with its start and its end. The others are summed.
 */
#include <string.h>

#include "tool/analyse/time/lock_table.h"
#include "tool/analyse/time/wait_analyser.h"
#include "tool/show/page/slices.h"

static void add_wait(struct slices *slices, struct long_wait wait)
{
	const uint32_t slot = slices->sites.items[wait.site].slice.slot;
	struct holding *sum;

	wait.start -= slices->whole->trace->first_time;
	wait.end -= slices->whole->trace->first_time;
	if (slots_find(&slices->slots, wait.start) != slot ||
	    slots_find(&slices->slots, wait.end) != slot) {
		vector_push(&slices->long_waits, wait);
		return;
	}
	sum = annotation_at(&slices->short_waits, wait.site);
	sum->bytes += wait.unattributed ?: wait.end - wait.start;
	sum->blocks += !wait.unattributed;
}

static const struct thread_waits *waits_of(const struct slices *slices, const struct thread *thread)
{
	return annotation_at(&wait_state(&slices->profile)->waiters, thread->number);
}

/*
 * The analyser counts a sleep that no hook saw as a wait in the call "unknown". That sleep lies in
 * the account's period, and after the thread's previous check.
 */
void waits_note_account(struct slices *slices, const struct event *event, uint32_t site)
{
	const struct string_pool *strings = &slices->trace.stacks->strings;
	const int64_t start = event->time - MIN(event->wait_account.period, event->time);

	if (!strcmp(string_pool_text(strings, event->label), "unknown") &&
	    event_name_matches("wait", string_pool_text(strings, event->name)))
		add_wait(slices, (struct long_wait){
					 site, MAX(start, waits_of(slices, event->thread)->checked),
					 event->time, event->wait_account.asleep, false });
}

void waits_note_span(void *data, const struct span *span)
{
	struct slices *slices = data;
	const struct selector *selector = &slices->profile.selector;
	const struct event *event = slices->event;
	struct long_wait wait = { .start = MAX(span->start, selector->begin),
				  .end = MIN(span->end, selector->end),
				  .ends_in_event = event && event->kind == EVENT_WAIT };

	if (!span->blocking_call || (wait.end <= wait.start && span->end > span->start))
		return;
	/* A wait that has no event at its end got its site when it began. */
	wait.site = wait.ends_in_event
			    ? slices_site(slices, event->stack, event,
					  lock_table_holder_since(locks_of(&slices->profile), event,
								  span->start))
			    : waits_of(slices, span->thread)->site;
	add_wait(slices, wait);
}

void waits_finish(struct slices *slices)
{
	const struct wait_result *result = wait_result(&slices->sums);
	const int64_t duration = slices->trace.last_time - slices->trace.first_time;

	if (!slices->trace.has_watched_waits)
		return;
	for (size_t number = 1; number <= slices->sums.sites.count; number++) {
		struct site *site = &slices->sums.sites.items[number - 1];
		const struct holding *sum = annotation_at(&slices->short_waits, number);

		site->sums[MEASURE_WAIT] = sum->bytes;
		site->sums[WAITS] = sum->blocks;
		if (result->idle_time && idle_pools_hold(&result->pools, site->stack, duration))
			slices->sites.items[number].flags |= SLICE_IS_IDLE;
	}
}
