/* SPDX-License-Identifier: MIT */
#include "tool/analyse/time/realtime_analyser.h"

#include <string.h>

#include "protocol/events/realtime_events.h"
#include "tool/base/util/strings.h"

enum {
	/* The two clocks are read a moment apart, so less than this off the CPU means nothing. */
	CLOCK_SKEW_NANOSECONDS = 20 * 1000
};

const char *const violation_names[VIOLATION_KINDS] = {
	"allocation", "free", "lock", "wait", "system call", "minor fault", "major fault",
};

/* The site is that of the event's stack, with the kind for its name and the call for its label. */
static void count(struct profile *profile, const struct event *event, enum violation_kind kind,
		  uint32_t call, int64_t amount)
{
	struct realtime_state *state = realtime_state(profile);
	struct event violation = *event;
	uint32_t site;

	if (!amount)
		return;
	if (!state->names[kind])
		state->names[kind] =
			string_pool_add(&profile->trace->stacks->strings, violation_names[kind]);
	violation.name = state->names[kind];
	violation.label = call ?: violation.name;
	site = profile_site(profile, event->stack, &violation);
	state->counts[kind] += amount;
	if (kind >= VIOLATION_MINOR_FAULT)
		profile_count(profile, site, MEASURE_FAULTS, amount);
	if (trace_has(profile->trace, EVENT_UNSAFE_CALL))
		profile_count(profile, site, MEASURE_VIOLATIONS, amount);
	profile_show_span(profile, &(struct span){ .thread = event->thread,
						   .start = event->time,
						   .end = event->time,
						   .stack = event->stack,
						   .violation = violation.name });
}

/*
 * Returns the function's name as a programmer types it. The name comes from an event, as in
 * "lttng_ust_libc:malloc", or from a symbol that libc's headers chose, as in "__open64_2".
 */
static uint32_t call_as_typed(struct profile *profile, uint32_t name)
{
	static const char *const variants[] = {
		"_time64", "64", "_chk", "_2", "isoc99_", "isoc23_"
	};
	struct string_pool *strings = &profile->trace->stacks->strings;
	uint32_t *call = annotation_at(&realtime_state(profile)->typed_calls, name);

	if (!*call) {
		const char *text = string_pool_text(strings, name), *colon = strchr(text, ':');
		char *typed = xstrdup(colon ? colon + 1 : text);
		bool is_variant = false;

		for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
			char *at = strstr(typed, variants[i]);
			const char *rest = at ? at + strlen(variants[i]) : NULL;

			if (at)
				memmove(at, rest, strlen(rest) + 1);
			is_variant |= at != NULL;
		}
		*call = string_pool_add(strings, typed + (is_variant ? strspn(typed, "_") : 0));
		free(typed);
	}
	return *call;
}

static void add_violation(struct profile *profile, const struct event *event)
{
	if (event->kind == EVENT_FAULT) {
		realtime_state(profile)->late_faults += event->fault.instruction != 0;
		count(profile, event,
		      event->fault.is_major ? VIOLATION_MAJOR_FAULT : VIOLATION_MINOR_FAULT, 0, 1);
	} else if (event->kind == EVENT_UNSAFE_CALL) {
		count(profile, event,
		      event->unsafe_call_kind == UNSAFE_LOCK   ? VIOLATION_LOCK
		      : event->unsafe_call_kind == UNSAFE_WAIT ? VIOLATION_WAIT
							       : VIOLATION_SYSTEM_CALL,
		      call_as_typed(profile, event->label), 1);
	} else {
		count(profile, event,
		      event->kind == EVENT_FREE ? VIOLATION_FREE : VIOLATION_ALLOCATION,
		      call_as_typed(profile, event->name), 1);
	}
}

/* Whether a stretch has begun or ended within the interval, at an event that had no counters. */
static bool has_unchecked_edge(const struct selector *selector, const struct thread *thread,
			       const struct counted_thread *own)
{
	return selector_last_edge(selector, thread) > MAX(own->start, own->checked_edge);
}

static void add_to_split(struct profile *profile, const struct counted_thread *own,
			 const struct event *event)
{
	struct time_split *split = &realtime_state(profile)->split;
	const int64_t period = event->time - own->start;
	const int64_t off_cpu = MAX(period - event->counters.cpu_time, 0);
	const bool was_preempted = event->counters.flags & COUNTERS_SHOW_PREEMPTION;
	const bool is_unchanged = !event->counters.cpu_time; /* so the clock was not read */
	int64_t asleep = off_cpu;

	realtime_state(profile)->has_split = true;
	/* Without a context switch, time off the CPU went to interrupts or to the hypervisor. */
	if (!event->counters.sleeps && !was_preempted &&
	    (is_unchanged || off_cpu < CLOCK_SKEW_NANOSECONDS)) {
		split->running += period;
		return;
	}
	split->running += period - off_cpu;
	if (!event->counters.sleeps) {
		asleep = 0;
	} else if (event->counters.flags & COUNTERS_HAVE_DELAY) {
		asleep -= MIN(event->counters.run_delay, off_cpu);
	} else if (was_preempted && profile->trace->has_watched_waits) {
		asleep = MIN(own->waited, off_cpu);
	} else if (was_preempted) {
		split->undetermined += off_cpu;
		return;
	}
	split->asleep += asleep;
	split->preempted += off_cpu - asleep;
}

/* A thread that slept and has no violation to show for it made a system call without libc. */
static void end_interval(struct profile *profile, const struct counted_thread *own,
			 const struct event *event)
{
	struct realtime_state *state = realtime_state(profile);
	struct selector *selector = &profile->selector;
	const int64_t *faults = event->counters.faults;
	const bool is_unchecked = has_unchecked_edge(selector, event->thread, own);
	const bool has_hidden_sleep = event->counters.sleeps && !own->has_violation && !faults[0] &&
				      !faults[1] && trace_has(profile->trace, EVENT_UNSAFE_CALL);
	struct event leftover = *event;

	if (!selector_has_taken_thread(selector, event->thread) || event->time < selector->begin ||
	    own->start > selector->end ||
	    (!is_unchecked && !selector_is_between(selector, event->thread)))
		return;
	if (!is_unchecked && own->start)
		add_to_split(profile, own, event);
	if ((!faults[0] && !faults[1] && !has_hidden_sleep) ||
	    selector_ignores_stack(selector, event->stack))
		return;
	/* The counters are evidence, which no selector takes, but what they leave over is not. */
	leftover.kind = EVENT_FAULT;
	if (is_unchecked || (own->start ?: profile->trace->first_time) < selector->begin ||
	    !selector_takes_wait_from(selector, &leftover)) {
		state->possible_faults += faults[0] + faults[1];
		state->possible_sleeps += has_hidden_sleep;
		return;
	}
	state->unattributed_faults += faults[0] + faults[1];
	state->unattributed_sleeps += has_hidden_sleep;
	count(profile, &leftover, VIOLATION_MINOR_FAULT, 0, faults[0]);
	count(profile, &leftover, VIOLATION_MAJOR_FAULT, 0, faults[1]);
	count(profile, &leftover, VIOLATION_WAIT, 0, has_hidden_sleep);
}

static void add_counters(struct profile *profile, struct counted_thread *own,
			 const struct event *event)
{
	const struct selector *selector = &profile->selector;
	const bool is_last = event->counters.flags & COUNTERS_ARE_LAST;

	if (!(event->counters.flags & COUNTERS_ARE_FIRST))
		end_interval(profile, own, event);
	else if (selector_last_edge(selector, event->thread))
		own->is_unaccounted |=
			selector_has_taken_thread(selector, event->thread) && !own->has_ended;
	*own = (struct counted_thread){ .start = is_last ? 0 : event->time,
					.is_unaccounted = own->is_unaccounted,
					.has_ended = is_last };
}

/* A custom allocator is the usual cure for malloc, and free(NULL) does nothing. */
static bool is_call_of_malloc(const struct event *event)
{
	return !event->label && !event->is_resource &&
	       (event->kind != EVENT_FREE || event->block.address);
}

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct counted_thread *own =
		annotation_at(&realtime_state(profile)->threads, event->thread->number);

	if (event_kind_is_of_heap(event->kind) && !trace_has(profile->trace, EVENT_UNSAFE_CALL)) {
		profile_decline(profile, &realtime_analyser, event->kind);
	} else if (event->kind == EVENT_COUNTERS) {
		add_counters(profile, own, event);
	} else if (event->kind == EVENT_TRACEPOINT) {
		own->checked_edge = own->checked_edge ?: own->start ? event->time : 0;
	} else if (event->kind == EVENT_WAIT) {
		own->waited += event->wait.duration;
	} else if (event->kind == EVENT_WAIT_ACCOUNT) {
		own->waited += event->wait_account.asleep;
	} else if (!event_kind_is_of_heap(event->kind) || is_call_of_malloc(event)) {
		own->has_violation = true;
		if (site)
			add_violation(profile, event);
	}
}

static void free_state(void *data)
{
	struct realtime_state *state = data;

	vector_deinit(&state->threads);
	vector_deinit(&state->typed_calls);
}

/* Whether some of the thread's selected time lies outside all intervals. */
static bool is_unchecked(const struct selector *selector, const struct thread *thread,
			 const struct counted_thread *own)
{
	if (own->is_unaccounted)
		return true;
	if (own->has_ended || own->start > selector->end ||
	    !selector_has_taken_thread(selector, thread))
		return false;
	if (!selector->selection->opening_event)
		return own->start;
	/* The tracker still covers the thread if its stretch was closed by the trace's last event.
	 */
	return has_unchecked_edge(selector, thread, own) ||
	       (selector_is_between(selector, thread) &&
		!stretch_tracker_is_closing(&selector->stretches, thread));
}

static void apply_suppressions(struct sums *sums)
{
	const struct realtime_state *state = realtime_state(sums->profile);
	struct realtime_result *result = realtime_result(sums);
	struct stack_table *stacks = sums->trace->stacks;

	vector_for_each(site, &sums->sites) {
		const int64_t amount = site->sums[MEASURE_VIOLATIONS];

		if (!amount ||
		    !suppressions_cover_violation(sums->suppressions, stacks, site->stack,
						  string_pool_text(&stacks->strings, site->label)))
			continue;
		for (enum violation_kind kind = 0; kind < VIOLATION_KINDS; kind++)
			result->counts[kind] -= state->names[kind] == site->event ? amount : 0;
		result->suppressed += amount;
		site->sums[MEASURE_VIOLATIONS] = 0;
	}
}

static void sum(struct sums *sums)
{
	const struct realtime_state *state = realtime_state(sums->profile);
	struct realtime_result *result = realtime_result(sums);

	if (!trace_has(sums->trace, EVENT_FAULT))
		return;
	memcpy(result->counts, state->counts, sizeof(result->counts));
	apply_suppressions(sums);
	for (size_t number = 1; number < state->threads.count; number++)
		result->unchecked_threads += is_unchecked(
			&sums->profile->selector, sums->trace->processes.threads.items[number - 1],
			&state->threads.items[number]);
}

/* The counters are read a moment before each tracepoint, so their parts are fitted to the duration.
 */
bool split_duration(const struct profile *profile, int64_t duration, struct time_split *ret)
{
	const struct time_split *split = &realtime_state(profile)->split;
	const int64_t uncovered =
		duration - split->running - split->asleep - split->preempted - split->undetermined;
	int64_t left = duration;

	left -= ret->asleep = MIN(split->asleep, left);
	left -= ret->preempted = MIN(split->preempted, left);
	left -= ret->undetermined = MIN(
		split->undetermined + (uncovered > CLOCK_SKEW_NANOSECONDS ? uncovered : 0), left);
	ret->running = left;
	return realtime_state(profile)->has_split;
}

const struct analyser realtime_analyser = {
	.kinds = KIND_BIT(EVENT_ALLOC) | KIND_BIT(EVENT_REALLOC) | KIND_BIT(EVENT_FREE) |
		 KIND_BIT(EVENT_UNSAFE_CALL) | KIND_BIT(EVENT_FAULT) | KIND_BIT(EVENT_COUNTERS) |
		 KIND_BIT(EVENT_TRACEPOINT) | KIND_BIT(EVENT_WAIT) | KIND_BIT(EVENT_WAIT_ACCOUNT),
	.state_size = sizeof(struct realtime_state),
	.result_size = sizeof(struct realtime_result),
	.add_event = add_event,
	.free_state = free_state,
	.sum = sum,
	.summarise = summarise_violations,
	.describe = describe_violations,
};
