/* SPDX-License-Identifier: MIT */
/*
 * The analyser of --locks, which reads the events of LTTng's pthread wrapper. A request counts as a
 * wait only for as long as another thread held the lock, since the events themselves take time.
 */
#include "tool/analyse/core/sums.h"
#include "tool/analyse/time/lock_table.h"

struct lock_request {
	struct event event;
	uint32_t site;	   /* 0 unless the thread is waiting, and the request was selected */
	int64_t time_held; /* for how long others had held the lock before the request */
};

struct lock_state {
	struct lock_table locks;
	VECTOR(struct lock_request) requests; /* by thread number */
};

static struct lock_state *state_of(const struct profile *profile)
{
	return profile->states[MEASURE_LOCK_WAIT];
}

static void end_wait(struct profile *profile, const struct event *request,
		     const struct event *event, int64_t waited)
{
	const struct span span = { .thread = event->thread,
				   .start = request->time,
				   .end = event->time,
				   .stack = request->stack ?: event->stack,
				   .mutex = event->wait.object };
	const uint32_t site = profile_site(profile, span.stack, request);

	profile_count(profile, site, MEASURE_LOCK_WAIT, MIN(waited, span.end - span.start));
	profile_count(profile, site, LOCK_WAITS, 1);
	profile_show_span(profile, &span);
}

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct lock_state *state = state_of(profile);
	struct lock_request *request = annotation_at(&state->requests, event->thread->number);
	struct lock *lock = lock_table_get(&state->locks, event);
	const int64_t held = lock_time_held(lock, event->thread, event->time);

	if (event->kind == EVENT_LOCK_RELEASE) {
		lock_release(lock, event);
	} else if (event->kind == EVENT_LOCK_REQUEST) {
		*request = (struct lock_request){ *event, site, held };
	} else if (event->wait.object && !event->wait.error) {
		if (request->site && request->event.wait.object == event->wait.object) {
			request->site = 0;
			if (held > request->time_held)
				end_wait(profile, &request->event, event,
					 held - request->time_held);
		}
		lock_acquire(lock, event);
	}
}

static void free_state(void *data)
{
	struct lock_state *state = data;

	lock_table_deinit(&state->locks);
	vector_deinit(&state->requests);
}

/* A lock that was never acquired, as in a deadlock, is waited for until the trace ends. */
static bool is_open(const struct profile *profile, const struct lock_request *request)
{
	return request->site && trace_has(profile->trace, EVENT_LOCK_ACQUIRED) &&
	       !request->event.thread->process->ended_in_exec;
}

static void sum_open_waits(struct sums *sums)
{
	vector_for_each(request, &state_of(sums->profile)->requests) {
		if (!is_open(sums->profile, request))
			continue;
		sums_count(sums, request->site, MEASURE_LOCK_WAIT,
			   sums->trace->last_time - request->event.time);
		sums_count(sums, request->site, LOCK_WAITS, 1);
	}
}

static void show_open_waits(const struct profile *profile)
{
	vector_for_each(request, &state_of(profile)->requests) {
		if (is_open(profile, request))
			profile_show_span(profile,
					  &(struct span){ .thread = request->event.thread,
							  .start = request->event.time,
							  .end = profile->trace->last_time,
							  .stack = request->event.stack,
							  .mutex = request->event.wait.object });
	}
}

static void summarise(const struct sums *sums, struct summary_writer *summary)
{
	if (!profile_can_measure(sums->profile, MEASURE_LOCK_WAIT))
		return;
	summarise_total(sums, summary, "Lock waits", MEASURE_LOCK_WAIT);
	putc('\n', summary->out);
}

static const struct analyser lock_analyser = {
	.kinds = KIND_BIT(EVENT_LOCK_REQUEST) | KIND_BIT(EVENT_LOCK_ACQUIRED) |
		 KIND_BIT(EVENT_LOCK_RELEASE),
	.state_size = sizeof(struct lock_state),
	.add_event = add_event,
	.free_state = free_state,
	.sum = sum_open_waits,
	.summarise = summarise,
	.show_open_spans = show_open_waits,
};

const struct measure lock_wait_measure = {
	.name = "lock-wait",
	.title = "time waiting for locks",
	.unit = UNIT_NANOSECONDS,
	.traits = NEEDS_THREADS | IS_ALWAYS_IN_JSON,
	.analyser = &lock_analyser,
	.source = EVENT_LOCK_REQUEST,
	.record_with = "--locks",
	.noun = "wait",
	.counted = LOCK_WAITS,
	.count_key = "lock_waits",
	.default_rank = 50,
};

const struct lock_table *locks_of(const struct profile *profile)
{
	return &state_of(profile)->locks;
}
