/* SPDX-License-Identifier: MIT */
#include "tool/analyse/sums/time/wait_accounts.h"

#include "protocol/events/wait_account.h"

#define WAIT_EVENT "lttng_ust_callstack_time:wait"

static int64_t selected_part(const struct profile *profile, int64_t start, int64_t end)
{
	return MAX(MIN(end, profile->selector.end) - MAX(start, profile->selector.begin), 0);
}

static void show(const struct profile *profile, const struct event *wait, int64_t start,
		 int64_t end)
{
	if (profile->observer.span)
		profile->observer.span(
			profile->observer.data,
			&(struct span){ wait->thread, start, end, wait->stack, 0, wait->heap });
}

/* The event gives the thread, the call and the stack. */
static void count_wait(struct profile *profile, const struct event *wait, uint32_t site,
		       int64_t start, int64_t end)
{
	const int64_t duration = selected_part(profile, start, end);

	idle_pools_add(&profile->pools, wait, end - start,
		       string_pool_text(&profile->trace->stacks->strings, wait->heap));
	if (!site || (!duration && end > start))
		return;
	profile_count(profile, site, MEASURE_WAIT, duration);
	profile_count(profile, site, WAITS, 1);
	show(profile, wait, start, end);
}

void profile_add_wait(struct profile *profile, struct thread_waits *waits,
		      const struct event *event, uint32_t site)
{
	/* An exec that failed has counted what the process's other threads had waited by then. */
	const int64_t start =
		MIN(MAX(event->time - (int64_t) event->size, waits->counted), event->time);
	const uint32_t holder = lock_table_holder_since(&profile->locks, event, start);

	waits->beginning.thread = NULL;
	waits->checked = waits->checked ? event->time : 0;
	count_wait(profile, event, site, start, event->time);
	if (site && holder) {
		struct holding *held = profile_released(profile, site, holder);

		held->bytes += selected_part(profile, start, event->time);
		held->blocks++;
	}
}

void profile_begin_wait(struct profile *profile, struct thread_waits *waits,
			const struct event *event)
{
	struct event *wait = &waits->beginning;

	/* A part of a trace says again what an earlier part has said. */
	if (event->age && wait->thread)
		return;
	*wait = *event;
	wait->name = string_pool_add(&profile->trace->stacks->strings, WAIT_EVENT);
	wait->time -= event->age;
	wait->visit_fields = NULL;
	waits->site = selector_takes_wait_from(&profile->selector, wait)
			      ? profile_site(profile, wait->stack, wait)
			      : 0;
}

/*
 * How much of a sleep may belong to the selection, if all that is known of it is its thread and a
 * period. One that is shorter than --min-wait does not count, so neither does so short an overlap.
 */
static int64_t possible_part(const struct profile *profile, const struct thread *thread,
			     int64_t asleep, int64_t start, int64_t end)
{
	const struct selector *selector = &profile->selector;
	const int64_t least = profile->trace->min_wait;
	const int64_t part = MIN(asleep, selected_part(profile, start, end));

	if (part < least || !selector_has_taken_thread(selector, thread))
		return 0;
	if (selector_is_between(selector, thread))
		return part;
	return selector_last_edge(selector, thread) - start < least
		       ? 0
		       : MIN(part, selector_last_edge(selector, thread) - start);
}

static void add_unattributed(struct profile *profile, int64_t checked, const struct event *event)
{
	struct selector *selector = &profile->selector;
	const int64_t asleep = (int64_t) event->size;
	const int64_t start =
		MAX(event->time - (int64_t) MIN(event->old_size, (uint64_t) event->time), checked);
	const int64_t part = possible_part(profile, event->thread, asleep, start, event->time);
	struct event wait = *event;

	if (!part || selector_ignores_stack(selector, event->stack))
		return;
	wait.name = string_pool_add(&profile->trace->stacks->strings, WAIT_EVENT);
	wait.heap = string_pool_add(&profile->trace->stacks->strings, "unknown");
	if (start >= selector->begin && event->time <= selector->end &&
	    selector_last_edge(selector, event->thread) - start < profile->trace->min_wait &&
	    selector_takes_wait_from(selector, &wait)) {
		profile_count(profile, profile_site(profile, wait.stack, &wait), MEASURE_WAIT,
			      asleep);
		profile->leftover_of_waits.counted += asleep;
	} else {
		profile->leftover_of_waits.possible += part;
	}
}

void profile_add_wait_account(struct profile *profile, struct thread_waits *waits,
			      const struct event *event)
{
	const struct event *open = &waits->beginning;

	if (event->flags & ACCOUNT_IS_SIGN_OF_LIFE)
		return;
	if (!(event->flags & ACCOUNT_IS_OF_WAIT)) {
		add_unattributed(profile, waits->checked, event);
	} else if (open->thread && open->age && profile->selector.selection->opening_event) {
		/* The trace does not show what its thread was in when it began. */
		profile->leftover_of_waits.possible += possible_part(
			profile, event->thread, (int64_t) event->size, open->time, event->time);
	} else if (open->thread) {
		count_wait(profile, open, waits->site, open->time,
			   open->time + (int64_t) event->size);
		profile->unreturned_waits += waits->site && event->flags & ACCOUNT_IS_LAST;
	}
	if (event->flags & ACCOUNT_IS_OF_WAIT)
		waits->counted = event->time;
	waits->beginning.thread = NULL;
	waits->checked = event->flags & ACCOUNT_IS_LAST ? 0 : event->time;
}

static int64_t end_of(const struct trace_info *trace, const struct process *process)
{
	return process->end_time ?: process->death_time ?: trace->last_time;
}

/* When the thread's open wait ends, or 0 if it has none that is long enough. */
static int64_t end_of_open_wait(const struct trace_info *trace, const struct thread_waits *waits)
{
	const struct event *open = &waits->beginning;
	const int64_t end = open->thread ? end_of(trace, open->thread->process) : 0;

	return open->thread && end - open->time >= MAX(trace->min_wait, 1) ? end : 0;
}

void sum_unended_waits(struct sums *sums)
{
	const struct profile *profile = sums->profile;
	const struct trace_info *trace = sums->trace;

	for (size_t number = 1; number < profile->activities.count; number++) {
		const struct thread_waits *waits = &profile->activities.items[number].waits;
		const struct thread *thread = trace->processes.threads.items[number - 1];
		const struct event *open = &waits->beginning;
		const int64_t end = end_of_open_wait(trace, waits);
		const int64_t duration = end ? selected_part(profile, open->time, end) : 0;

		if (end)
			idle_pools_add(&sums->pools, open, end - open->time,
				       string_pool_text(&trace->stacks->strings, open->heap));
		if (duration && waits->site) {
			sums->sites.items[waits->site - 1].sums[MEASURE_WAIT] += duration;
			sums->sites.items[waits->site - 1].sums[WAITS]++;
			sums->unreturned_waits++;
		} else if (!open->thread && waits->checked) {
			sums->unchecked_time +=
				possible_part(profile, thread, INT64_MAX, waits->checked,
					      end_of(trace, thread->process));
		}
	}
}

void profile_show_unended_waits(const struct profile *profile)
{
	vector_for_each(activity, &profile->activities) {
		const int64_t end = end_of_open_wait(profile->trace, &activity->waits);

		if (end && activity->waits.site)
			show(profile, &activity->waits.beginning, activity->waits.beginning.time,
			     end);
	}
}
