#include "tool/analysis/profile_time.h"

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
	int64_t from = activity->clock > selector->begin ? activity->clock : selector->begin;
	int64_t to = event->time < selector->end ? event->time : selector->end;

	if (to > from && selector_takes_thread_now(selector, event->thread))
		profile_count(profile, running_call(activity)->site, MEASURE_TIME, to - from);
	activity->clock = event->time;
}

static void enter(struct profile *profile, struct thread_activity *activity,
		  const struct event *event)
{
	struct selector *selector = &profile->selector;
	struct open_call call = { .address = event->address, .start = event->time };

	call.stack = activity->calls.count ? running_call(activity)->stack : ROOT_COMPLETE;
	if (activity->calls.count < MAX_CALL_DEPTH)
		call.stack = call_tree_add(&profile->recording->stacks->tree, call.stack,
					   event->function);
	if (selector_takes_name(selector, event->name) &&
	    selector_takes_stack(selector, call.stack))
		call.site = profile_site(profile, call.stack, event);
	call.is_selected = call.site && selector_takes_thread_now(selector, event->thread) &&
			   event->time >= selector->begin && event->time <= selector->end;
	profile_count(profile, call.site, FUNCTION_CALLS, call.is_selected);
	vector_push(&activity->calls, call);
	activity->clock = event->time;
}

static void leave_down_to(struct profile *profile, struct thread_activity *activity,
			  const struct thread *thread, size_t depth)
{
	for (; activity->calls.count > depth; activity->calls.count--) {
		const struct open_call *call = running_call(activity);

		if (call->is_selected && profile->observer.span)
			profile->observer.span(profile->observer.data,
					       &(struct span){ thread, call->start, activity->clock,
							       call->stack, 0 });
	}
}

void profile_add_call_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event)
{
	if (event->kind == EVENT_FUNCTION_ENTRY) {
		enter(profile, activity, event);
		return;
	}
	/* A longjmp skips exits, and a late recording has exits with no entry. */
	for (size_t depth = activity->calls.count; depth-- > 0;) {
		if (!event->address || activity->calls.items[depth].address == event->address) {
			leave_down_to(profile, activity, event->thread, depth);
			return;
		}
	}
}

void profile_add_lock_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event, bool is_selected)
{
	const struct event *request = &activity->lock_request;
	struct span span = { event->thread, request->time, event->time,
			     request->stack ?: event->stack, event->address };
	uint32_t site;

	if (event->kind == EVENT_LOCK_REQUEST) {
		activity->lock_request = *event;
		activity->is_request_selected = is_selected;
		return;
	}
	if (!activity->is_request_selected || request->address != event->address)
		return;
	activity->is_request_selected = false;
	site = profile_site(profile, span.stack, request);
	profile_count(profile, site, MEASURE_LOCK_WAIT, span.end - span.start);
	profile_count(profile, site, LOCK_WAITS, 1);
	if (profile->observer.span)
		profile->observer.span(profile->observer.data, &span);
}

void profile_finish_calls(struct profile *profile)
{
	const struct recording *recording = profile->recording;

	for (size_t number = 1; number < profile->activities.count; number++) {
		struct thread_activity *activity = &profile->activities.items[number];
		struct event end = activity->lock_request;

		leave_down_to(profile, activity, recording->processes.threads.items[number - 1], 0);
		/* A lock that was never acquired, as in a deadlock, is waited for until the trace
		 * ends. */
		end.kind = EVENT_LOCK_ACQUIRED;
		end.time = recording->last_time;
		if (activity->is_request_selected &&
		    recording_has(recording, EVENT_LOCK_ACQUIRED) &&
		    !end.thread->process->ended_in_exec)
			profile_add_lock_event(profile, activity, &end, true);
	}
}
