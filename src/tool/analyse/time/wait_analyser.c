/* SPDX-License-Identifier: MIT */
#include "tool/analyse/time/wait_analyser.h"

#include "protocol/events/wait_account.h"
#include "tool/analyse/time/lock_table.h"

#define WAIT_EVENT "lttng_ust_callstack_time:wait"

static int64_t selected_part(const struct profile *profile, int64_t start, int64_t end)
{
	return MAX(MIN(end, profile->selector.end) - MAX(start, profile->selector.begin), 0);
}

static void show(const struct profile *profile, const struct event *wait, int64_t start,
		 int64_t end)
{
	profile_show_span(profile, &(struct span){ wait->thread, start, end, wait->stack,
						   .blocking_call = wait->label });
}

/* The event gives the thread, the call and the stack. */
static void count_wait(struct profile *profile, const struct event *wait, uint32_t site,
		       int64_t start, int64_t end)
{
	const int64_t duration = selected_part(profile, start, end);

	idle_pools_add(&wait_state(profile)->pools, wait, end - start,
		       string_pool_text(&profile->trace->stacks->strings, wait->label));
	if (!site || (!duration && end > start))
		return;
	profile_count(profile, site, MEASURE_WAIT, duration);
	profile_count(profile, site, WAITS, 1);
	show(profile, wait, start, end);
}

static void add_wait(struct profile *profile, struct thread_waits *waits, const struct event *event,
		     uint32_t site)
{
	/* An exec that failed has counted what the process's other threads had waited by then. */
	const int64_t start =
		MIN(MAX(event->time - event->wait.duration, waits->counted), event->time);
	const uint32_t holder = lock_table_holder_since(locks_of(profile), event, start);

	waits->beginning.thread = NULL;
	waits->checked = waits->checked ? event->time : 0;
	count_wait(profile, event, site, start, event->time);
	if (site && holder) {
		struct holding *held = profile_released(profile, site, holder);

		held->bytes += selected_part(profile, start, event->time);
		held->blocks++;
	}
}

static void begin_wait(struct profile *profile, struct thread_waits *waits,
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
	const int64_t asleep = event->wait_account.asleep;
	const int64_t start =
		MAX(event->time - MIN(event->wait_account.period, event->time), checked);
	const int64_t part = possible_part(profile, event->thread, asleep, start, event->time);
	struct event wait = *event;

	if (!part || selector_ignores_stack(selector, event->stack))
		return;
	wait.name = string_pool_add(&profile->trace->stacks->strings, WAIT_EVENT);
	wait.label = string_pool_add(&profile->trace->stacks->strings, "unknown");
	if (start >= selector->begin && event->time <= selector->end &&
	    selector_last_edge(selector, event->thread) - start < profile->trace->min_wait &&
	    selector_takes_wait_from(selector, &wait)) {
		profile_count(profile, profile_site(profile, wait.stack, &wait), MEASURE_WAIT,
			      asleep);
		wait_state(profile)->leftover_of_waits.counted += asleep;
	} else {
		wait_state(profile)->leftover_of_waits.possible += part;
	}
}

static void add_account(struct profile *profile, struct thread_waits *waits,
			const struct event *event)
{
	const struct event *open = &waits->beginning;

	if (event->wait_account.flags & ACCOUNT_IS_SIGN_OF_LIFE)
		return;
	if (!(event->wait_account.flags & ACCOUNT_IS_OF_WAIT)) {
		add_unattributed(profile, waits->checked, event);
	} else if (open->thread && open->age && profile->selector.selection->opening_event) {
		/* The trace does not show what its thread was in when it began. */
		wait_state(profile)->leftover_of_waits.possible +=
			possible_part(profile, event->thread, event->wait_account.asleep,
				      open->time, event->time);
	} else if (open->thread) {
		count_wait(profile, open, waits->site, open->time,
			   open->time + event->wait_account.asleep);
		wait_state(profile)->unreturned_waits +=
			waits->site && event->wait_account.flags & ACCOUNT_IS_LAST;
	}
	if (event->wait_account.flags & ACCOUNT_IS_OF_WAIT)
		waits->counted = event->time;
	waits->beginning.thread = NULL;
	waits->checked = event->wait_account.flags & ACCOUNT_IS_LAST ? 0 : event->time;
}

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct thread_waits *waits =
		annotation_at(&wait_state(profile)->waiters, event->thread->number);

	if (event->kind == EVENT_WAIT)
		add_wait(profile, waits, event, site);
	else if (event->kind == EVENT_WAIT_BEGIN)
		begin_wait(profile, waits, event);
	else if (event->kind == EVENT_WAIT_ACCOUNT)
		add_account(profile, waits, event);
	else if (event->kind == EVENT_TRACEPOINT && event->has_provider_stack && waits->checked)
		waits->checked = event->time;
	/* A child cannot record while it is set up, so no event begins its account. */
	else if (event->kind == EVENT_PROCESS && event->thread->process->is_fork &&
		 profile->trace->has_wait_accounts)
		waits->checked = waits->checked ?: event->time;
}

static void free_state(void *data)
{
	struct wait_state *state = data;

	vector_deinit(&state->waiters);
	idle_pools_deinit(&state->pools);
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

static void sum_unended_waits(struct sums *sums)
{
	struct wait_result *result = wait_result(sums);
	const struct profile *profile = sums->profile;
	const struct trace_info *trace = sums->trace;

	for (size_t number = 1; number < wait_state(profile)->waiters.count; number++) {
		const struct thread_waits *waits = &wait_state(profile)->waiters.items[number];
		const struct thread *thread = trace->processes.threads.items[number - 1];
		const struct event *open = &waits->beginning;
		const int64_t end = end_of_open_wait(trace, waits);
		const int64_t duration = end ? selected_part(profile, open->time, end) : 0;

		if (end)
			idle_pools_add(&result->pools, open, end - open->time,
				       string_pool_text(&trace->stacks->strings, open->label));
		if (duration && waits->site) {
			sums->sites.items[waits->site - 1].sums[MEASURE_WAIT] += duration;
			sums->sites.items[waits->site - 1].sums[WAITS]++;
			result->unreturned_waits++;
		} else if (!open->thread && waits->checked) {
			result->unchecked_time +=
				possible_part(profile, thread, INT64_MAX, waits->checked,
					      end_of(trace, thread->process));
		}
	}
}

static void show_unended_waits(const struct profile *profile)
{
	vector_for_each(waits, &wait_state(profile)->waiters) {
		const int64_t end = end_of_open_wait(profile->trace, waits);

		if (end && waits->site)
			show(profile, &waits->beginning, waits->beginning.time, end);
	}
}

/* Whoever asks about a stretch, a thread or a function wants all of its time. */
static void set_idle_time_apart(struct sums *sums)
{
	const struct selection *selection = sums->profile->selector.selection;
	int64_t duration = sums->trace->last_time - sums->trace->first_time;

	if (selection->includes_internals || selection->opening_event || selection->focus.count ||
	    selection_picks_threads(selection))
		return;
	vector_for_each(site, &sums->sites) {
		if (idle_pools_hold(&wait_result(sums)->pools, site->stack, duration)) {
			wait_result(sums)->idle_time += site->sums[MEASURE_WAIT];
			site->sums[MEASURE_WAIT] = site->sums[WAITS] = 0;
		}
	}
}

/* Whoever asks about stretches wants them by their time alone. */
static bool puts_locks_first(const struct sums *sums)
{
	if (sums->profile->selector.selection->opening_event)
		return false;
	vector_for_each(site, &sums->sites) {
		if (site->sums[MEASURE_WAIT] &&
		    is_locking_call(string_pool_text(&sums->trace->stacks->strings, site->label)))
			return true;
	}
	return false;
}

static void sum(struct sums *sums)
{
	struct wait_result *result = wait_result(sums);

	idle_pools_init_from(&result->pools, &wait_state(sums->profile)->pools);
	result->unreturned_waits = wait_state(sums->profile)->unreturned_waits;
	sum_unended_waits(sums);
	if (!sums->trace->has_watched_waits)
		return;
	set_idle_time_apart(sums);
	result->puts_locks_first = puts_locks_first(sums);
}

static void free_result(void *result)
{
	idle_pools_deinit(&((struct wait_result *) result)->pools);
}

static void describe(const struct sums *sums, enum figure_place place,
		     struct figure_writer *figures)
{
	if (place == IN_TRACE && sums->trace->min_wait)
		figures->number(figures, "min_wait_ns", sums->trace->min_wait);
	if (place == IN_TOTALS && sums->trace->has_watched_waits) {
		figures->number(figures, "idle", wait_result(sums)->idle_time);
		figures->number(figures, "unreturned_waits", wait_result(sums)->unreturned_waits);
	}
}

const struct analyser wait_analyser = {
	.kinds = KIND_BIT(EVENT_WAIT) | KIND_BIT(EVENT_WAIT_BEGIN) | KIND_BIT(EVENT_WAIT_ACCOUNT) |
		 KIND_BIT(EVENT_TRACEPOINT) | KIND_BIT(EVENT_PROCESS),
	.state_size = sizeof(struct wait_state),
	.result_size = sizeof(struct wait_result),
	.add_event = add_event,
	.free_state = free_state,
	.sum = sum,
	.free_result = free_result,
	.summarise = summarise_waits,
	.describe = describe,
	.show_open_spans = show_unended_waits,
};
