/* SPDX-License-Identifier: MIT */
#include "tool/analyse/time/function_analyser.h"

#include "tool/analyse/time/event_cost.h"

enum {
	/* A deeper call counts for its caller at this depth, so that recursion cannot fill memory.
	 */
	MAX_CALL_DEPTH = 1024
};

struct open_call {
	uint64_t address;
	int64_t start;
	uint32_t stack;
	uint32_t site;
	bool is_wanted;	  /* by its name and its stack */
	bool is_selected; /* by its time and its thread too */
};

struct calling_thread {
	VECTOR(struct open_call) calls;
	int64_t last_call_time; /* of its latest entry or exit */
	int64_t clock;		/* up to when its time has been given to a function */
};

struct function_state {
	VECTOR(struct calling_thread) threads; /* by number */
	struct event_cost call_cost;
};

static struct function_state *state_of(const struct profile *profile)
{
	return profile->states[MEASURE_TIME];
}

static struct open_call *running_call(const struct calling_thread *own)
{
	return &own->calls.items[own->calls.count - 1];
}

int64_t functions_clock(const struct profile *profile, const struct thread *thread)
{
	const struct calling_thread *own =
		annotation_at(&state_of(profile)->threads, thread->number);

	return own->calls.count ? own->clock : 0;
}

void functions_pass_time(struct profile *profile, const struct event *event)
{
	struct calling_thread *own =
		annotation_at(&state_of(profile)->threads, event->thread->number);
	struct selector *selector = &profile->selector;
	const int64_t from = MAX(own->clock, selector->begin), to = MIN(event->time, selector->end);
	const struct open_call *call;

	if (!own->calls.count)
		return;
	call = running_call(own);
	if (to > from && call->is_wanted && selector_takes_thread_now(selector, event->thread))
		profile_count(profile,
			      profile->choose_site || profile->grouping == GROUP_FIELD
				      ? profile_site(profile, call->stack, event)
				      : call->site,
			      MEASURE_TIME, to - from);
	own->clock = MAX(own->clock, event->time);
}

static void enter(struct profile *profile, struct calling_thread *own, const struct event *event)
{
	struct selector *selector = &profile->selector;
	struct open_call call = { .address = event->function.address, .start = event->time };

	call.stack = own->calls.count ? running_call(own)->stack : ROOT_COMPLETE;
	if (own->calls.count < MAX_CALL_DEPTH)
		call.stack = call_tree_add(&profile->trace->stacks->tree, call.stack,
					   event->function.frame);
	call.is_wanted = selector_takes_name(selector, event->name) &&
			 selector_takes_stack(selector, call.stack);
	if (call.is_wanted)
		call.site = profile_site(profile, call.stack, event);
	call.is_selected = call.site && selector_takes_thread_now(selector, event->thread) &&
			   event->time >= selector->begin && event->time <= selector->end;
	profile_count(profile, call.site, FUNCTION_CALLS, call.is_selected);
	vector_push(&own->calls, call);
}

static void show_calls(const struct profile *profile, const struct calling_thread *own,
		       const struct thread *thread, size_t depth)
{
	for (size_t i = own->calls.count; profile->observer.span && i-- > depth;) {
		const struct open_call *call = &own->calls.items[i];

		if (call->is_selected)
			profile_show_span(
				profile,
				&(struct span){
					.thread = thread,
					.start = call->start,
					.end = profile->activities.items[thread->number].last_time,
					.stack = call->stack });
	}
}

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct calling_thread *own =
		annotation_at(&state_of(profile)->threads, event->thread->number);

	(void) site;
	profile->before_event = functions_pass_time;
	/* The time just after the event is the tracer's, and so goes to no function. */
	own->clock = event->time + event_cost_charge(&state_of(profile)->call_cost,
						     event->time - own->last_call_time);
	own->last_call_time = event->time;
	if (event->kind == EVENT_FUNCTION_ENTRY) {
		enter(profile, own, event);
		return;
	}
	/* A longjmp skips exits, and a late recording has exits with no entry. */
	for (size_t depth = own->calls.count; depth-- > 0;) {
		if (!event->function.address ||
		    own->calls.items[depth].address == event->function.address) {
			show_calls(profile, own, event->thread, depth);
			own->calls.count = depth;
			return;
		}
	}
}

static void free_state(void *data)
{
	struct function_state *state = data;

	vector_for_each(own, &state->threads)
		vector_deinit(&own->calls);
	vector_deinit(&state->threads);
}

static void show_open_calls(const struct profile *profile)
{
	const struct function_state *state = state_of(profile);

	for (size_t number = 1; number < state->threads.count; number++)
		show_calls(profile, &state->threads.items[number],
			   profile->trace->processes.threads.items[number - 1], 0);
}

static void summarise(const struct sums *sums, struct summary_writer *summary)
{
	const int64_t cost = event_cost_mean(&state_of(sums->profile)->call_cost);

	if (!profile_can_measure(sums->profile, MEASURE_TIME))
		return;
	summarise_total(sums, summary, "Functions", MEASURE_TIME);
	if (cost)
		fprintf(summary->out, ", without the tracer's %s for each entry and exit\n",
			DURATION(cost));
	else
		fputs(", with the tracer's time: too few to measure that\n", summary->out);
}

static void describe(const struct sums *sums, enum figure_place place,
		     struct figure_writer *figures)
{
	if (place == IN_TRACE && profile_can_measure(sums->profile, MEASURE_TIME))
		figures->number(figures, "event_cost_ns",
				event_cost_mean(&state_of(sums->profile)->call_cost));
}

static const struct analyser function_analyser = {
	.kinds = KIND_BIT(EVENT_FUNCTION_ENTRY) | KIND_BIT(EVENT_FUNCTION_EXIT),
	.state_size = sizeof(struct function_state),
	.add_event = add_event,
	.free_state = free_state,
	.summarise = summarise,
	.describe = describe,
	.show_open_spans = show_open_calls,
};

const struct measure function_time_measure = {
	.name = "time",
	.title = "time in functions",
	.unit = UNIT_NANOSECONDS,
	.traits = NEEDS_THREADS | HAS_FUNCTION_TABLE | IS_ALWAYS_IN_JSON,
	.analyser = &function_analyser,
	.source = EVENT_FUNCTION_ENTRY,
	.record_with = "--functions",
	.noun = "call",
	.counted = FUNCTION_CALLS,
	.count_key = "calls",
	.default_rank = 40,
};
