/* SPDX-License-Identifier: MIT */
#include "tool/show/top/top_reading.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "tool/model/moment.h"

enum {
	/* A followed recording is shown about a second late, and LTTng writes it later still. */
	FOLLOWING_DELAY_SECONDS = 2
};

static int64_t second_of(const struct top_reading *reading, int64_t time)
{
	return MAX(time - reading->trace.first_time, 0) / NANOSECONDS_PER_SECOND;
}

static struct recent_bytes *recent_bytes_at(struct top_reading *reading, const struct event *event)
{
	uint32_t *number = annotation_at(&reading->recent_of_stacks, event->stack);
	const int64_t second = second_of(reading, event->time);
	struct recent_seconds *recent;

	if (!*number || !reading->recent.items) {
		vector_push(&reading->recent, (struct recent_seconds){ .latest = second });
		*number = reading->recent.count;
	}
	recent = &reading->recent.items[*number - 1];
	recent->latest = MAX(recent->latest, second - RECENT_SECONDS - 1);
	while (recent->latest < second)
		recent->of[++recent->latest % (RECENT_SECONDS + 1)] = (struct recent_bytes){ 0 };
	return &recent->of[recent->latest % (RECENT_SECONDS + 1)];
}

static void note_selected(void *data, const struct event *event)
{
	double weight, bytes;
	struct recent_bytes *recent;

	if (!event_kind_allocates(event->kind) || event->age || event->is_resource ||
	    !event->block.address)
		return;
	weight = fmax(event->block.weight, 1);
	bytes = (double) event->block.size * weight;
	recent = recent_bytes_at(data, event);
	recent->bytes += bytes;
	recent->variance += bytes * bytes * (1 - 1 / weight);
}

struct recent_bytes top_reading_rate(const struct top_reading *reading, uint32_t stack)
{
	const struct trace_info *trace = &reading->trace;
	/* The rate of a program that has gone quiet falls, though its last event stays the last. */
	const int64_t end = trace->health.is_being_recorded
				    ? MAX(trace->last_time, (time(NULL) - FOLLOWING_DELAY_SECONDS) *
								    NANOSECONDS_PER_SECOND)
				    : trace->last_time;
	const int64_t first = MAX(second_of(reading, end) - RECENT_SECONDS, 0);
	/* A lone event is no rate. */
	const double seconds = fmax(
		(double) (end - trace->first_time) / NANOSECONDS_PER_SECOND - (double) first, 1);
	const uint32_t number = reading->recent_of_stacks.items[stack];
	const struct recent_seconds *recent = number ? &reading->recent.items[number - 1] : NULL;
	struct recent_bytes rate = { 0 };

	for (int64_t second = first;
	     recent && second <= MIN(recent->latest, first + RECENT_SECONDS); second++) {
		rate.bytes += recent->of[second % (RECENT_SECONDS + 1)].bytes / seconds;
		rate.variance +=
			recent->of[second % (RECENT_SECONDS + 1)].variance / (seconds * seconds);
	}
	return rate;
}

static bool add_to_profile(void *profile, const struct event *event)
{
	profile_add(profile, event);
	return true;
}

void top_reading_deinit(struct top_reading *reading)
{
	if (reading->follower)
		trace_follower_destroy(reading->follower);
	if (reading->has_begun)
		profile_deinit(&reading->profile);
	trace_info_deinit(&reading->trace);
	vector_deinit(&reading->recent_of_stacks);
	vector_deinit(&reading->recent);
}

static void begin_again(struct top_reading *reading, const char *path, struct stack_table *stacks)
{
	static const struct selection everything = { .wants_live = true, .wants_growth = true };

	top_reading_deinit(reading);
	*reading = (struct top_reading){
		.has_begun = true,
		.trace = { .path = path, .stacks = stacks },
		.listener = { .event = add_to_profile, .data = &reading->profile },
	};
	profile_init(&reading->profile, &reading->trace, &everything);
	reading->profile.observer =
		(struct profile_observer){ .event = note_selected, .data = reading };
}

char *top_reading_update(struct top_reading *reading, const char *path, struct stack_table *stacks)
{
	if (reading->follower && trace_follower_read(reading->follower))
		return NULL;
	begin_again(reading, path, stacks);
	reading->follower = trace_follower_create(&reading->trace, &reading->listener);
	if (trace_follower_read(reading->follower))
		return NULL;
	/* The recording has ended or is damaged. Only a whole reading finds all that it lacks. */
	begin_again(reading, path, stacks);
	return trace_read(&reading->trace, &reading->listener);
}
