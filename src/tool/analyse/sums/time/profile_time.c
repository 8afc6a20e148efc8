/* SPDX-License-Identifier: MIT */
#include "tool/analyse/sums/time/profile_time.h"

#include <sys/param.h>

#include "protocol/events/sample_source.h"
#include "tool/analyse/sums/time/wait_accounts.h"

enum {
	/* Deeper calls count for their caller at this depth, so that recursion cannot fill memory.
	 */
	MAX_CALL_DEPTH = 1024
};

static struct open_call *running_call(const struct thread_activity *activity)
{
	return &activity->calls.items[activity->calls.count - 1];
}

void profile_pass_time(struct profile *profile, struct thread_activity *activity,
		       const struct event *event)
{
	struct selector *selector = &profile->selector;
	const struct open_call *call = running_call(activity);
	int64_t from = activity->clock > selector->begin ? activity->clock : selector->begin;
	int64_t to = event->time < selector->end ? event->time : selector->end;

	if (to > from && call->is_wanted && selector_takes_thread_now(selector, event->thread))
		profile_count(profile,
			      profile->choose_site || profile->grouping == GROUP_FIELD
				      ? profile_site(profile, call->stack, event)
				      : call->site,
			      MEASURE_TIME, to - from);
	activity->clock = MAX(activity->clock, event->time);
}

static void enter(struct profile *profile, struct thread_activity *activity,
		  const struct event *event)
{
	struct selector *selector = &profile->selector;
	struct open_call call = { .address = event->address, .start = event->time };

	call.stack = activity->calls.count ? running_call(activity)->stack : ROOT_COMPLETE;
	if (activity->calls.count < MAX_CALL_DEPTH)
		call.stack =
			call_tree_add(&profile->trace->stacks->tree, call.stack, event->function);
	call.is_wanted = selector_takes_name(selector, event->name) &&
			 selector_takes_stack(selector, call.stack);
	if (call.is_wanted)
		call.site = profile_site(profile, call.stack, event);
	call.is_selected = call.site && selector_takes_thread_now(selector, event->thread) &&
			   event->time >= selector->begin && event->time <= selector->end;
	profile_count(profile, call.site, FUNCTION_CALLS, call.is_selected);
	vector_push(&activity->calls, call);
}

static void show_calls(const struct profile *profile, const struct thread_activity *activity,
		       const struct thread *thread, size_t depth)
{
	for (size_t i = activity->calls.count; profile->observer.span && i-- > depth;) {
		const struct open_call *call = &activity->calls.items[i];

		if (call->is_selected)
			profile->observer.span(profile->observer.data,
					       &(struct span){ thread, call->start,
							       activity->last_time, call->stack, 0,
							       0 });
	}
}

void profile_add_call_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event)
{
	/* The time just after the event is the tracer's, and so goes to no function. */
	activity->clock = event->time + event_cost_charge(&profile->call_cost,
							  event->time - activity->last_call_time);
	activity->last_call_time = event->time;
	if (event->kind == EVENT_FUNCTION_ENTRY) {
		enter(profile, activity, event);
		return;
	}
	/* A longjmp skips exits, and a late recording has exits with no entry. */
	for (size_t depth = activity->calls.count; depth-- > 0;) {
		if (!event->address || activity->calls.items[depth].address == event->address) {
			show_calls(profile, activity, event->thread, depth);
			activity->calls.count = depth;
			return;
		}
	}
}

static void end_lock_wait(struct profile *profile, struct thread_activity *activity,
			  const struct event *event, int64_t waited)
{
	const struct event *request = &activity->lock_request;
	struct span span = { event->thread,  request->time,
			     event->time,    request->stack ?: event->stack,
			     event->address, 0 };
	uint32_t site = profile_site(profile, span.stack, request);

	profile_count(profile, site, MEASURE_LOCK_WAIT, MIN(waited, span.end - span.start));
	profile_count(profile, site, LOCK_WAITS, 1);
	if (profile->observer.span)
		profile->observer.span(profile->observer.data, &span);
}

void profile_add_lock_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event, uint32_t site)
{
	struct lock *lock = lock_table_get(&profile->locks, event);
	int64_t held = lock_time_held(lock, event->thread, event->time);

	if (event->kind == EVENT_LOCK_RELEASE) {
		lock_release(lock, event);
	} else if (event->kind == EVENT_LOCK_REQUEST) {
		activity->lock_request = *event;
		activity->request_site = site;
		activity->held_at_request = held;
	} else if (event->address) {
		if (activity->request_site && activity->lock_request.address == event->address) {
			activity->request_site = 0;
			if (held > activity->held_at_request)
				end_lock_wait(profile, activity, event,
					      held - activity->held_at_request);
		}
		lock_acquire(lock, event);
	}
}

void profile_add_cpu_sample(struct profile *profile, const struct event *event, uint32_t site)
{
	const struct selector *selector = &profile->selector;

	profile_count(profile, site, MEASURE_CPU, (int64_t) event->size);
	profile_count(profile, site, CPU_SAMPLES, event->flags != 0);
	if (!selector_takes_process(selector, event->thread->process))
		return;
	profile->cpu_time_of_processes += (int64_t) event->size;
	/* A process tells of the time of all its threads as it ends. */
	if (!event->flags && !site && !selector_ignores_stack(selector, event->stack))
		profile->unselected_unsampled_time += (int64_t) event->size;
	if (event->flags == SAMPLE_BY_TICK && selector_has_taken_thread(selector, event->thread))
		lock_step_add_sample(&profile->lock_step, event);
}

int64_t profile_open_wait(const struct profile *profile, const struct thread_activity *activity)
{
	const struct event *request = &activity->lock_request;

	if (!activity->request_site || !trace_has(profile->trace, EVENT_LOCK_ACQUIRED) ||
	    request->thread->process->ended_in_exec)
		return -1;
	return profile->trace->last_time - request->time;
}

void profile_show_open_spans(const struct profile *profile)
{
	const struct trace_info *trace = profile->trace;

	for (size_t number = 1; number < profile->activities.count; number++) {
		const struct thread_activity *activity = &profile->activities.items[number];
		const struct event *request = &activity->lock_request;

		show_calls(profile, activity, trace->processes.threads.items[number - 1], 0);
		if (profile->observer.span && profile_open_wait(profile, activity) >= 0)
			profile->observer.span(profile->observer.data,
					       &(struct span){ request->thread, request->time,
							       trace->last_time, request->stack,
							       request->address, 0 });
	}
	profile_show_unended_waits(profile);
}
