/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/stretch_tracker.h"

#include "tool/model/call_tree.h"

void stretch_tracker_deinit(struct stretch_tracker *tracker)
{
	vector_deinit(&tracker->stretches);
	vector_deinit(&tracker->innermost);
	hash_map_deinit(&tracker->by_key);
}

static struct open_stretch *stretch_at(const struct stretch_tracker *tracker, uint32_t place)
{
	return &tracker->stretches.items[place - 1];
}

static uint64_t pairing_key(const struct event *event)
{
	return event->has_key ? key_in_process(event->thread->process, event->key)
			      : event->thread->number;
}

bool stretch_tracker_close(struct stretch_tracker *tracker, const struct event *event)
{
	const struct open_stretch *stretch;

	tracker->closing = hash_map_get(&tracker->by_key, pairing_key(event));
	if (!tracker->closing)
		return false;
	stretch = stretch_at(tracker, tracker->closing);
	*hash_map_slot(&tracker->by_key, pairing_key(event)) = stretch->with_same_key;
	tracker->closing_time = event->time;
	tracker->unended -= stretch->number != 0;
	tracker->ended_elsewhere += stretch->number && stretch->thread != event->thread;
	return true;
}

void stretch_tracker_drop_closing(struct stretch_tracker *tracker)
{
	struct open_stretch *stretch = stretch_at(tracker, tracker->closing);

	if (stretch->outer)
		stretch_at(tracker, stretch->outer)->inner = stretch->inner;
	if (stretch->inner)
		stretch_at(tracker, stretch->inner)->outer = stretch->outer;
	else if (stretch->selects)
		tracker->innermost.items[stretch->thread->number] = stretch->outer;
	if (stretch->number && tracker->listener.close)
		tracker->listener.close(tracker->listener.data, stretch, tracker->closing_time);
	stretch->with_same_key = tracker->first_unused;
	tracker->first_unused = tracker->closing;
	tracker->closing = 0;
}

static uint32_t take_unused(struct stretch_tracker *tracker)
{
	uint32_t place = tracker->first_unused;

	if (!place) {
		vector_push(&tracker->stretches, (struct open_stretch){ 0 });
		return tracker->stretches.count;
	}
	tracker->first_unused = stretch_at(tracker, place)->with_same_key;
	return place;
}

void stretch_tracker_open(struct stretch_tracker *tracker, const struct event *event,
			  bool gets_number)
{
	uint32_t *innermost = annotation_at(&tracker->innermost, event->thread->number);
	uint32_t *latest = hash_map_slot(&tracker->by_key, pairing_key(event)), place;
	struct open_stretch *stretch;

	stretch_tracker_settle(tracker);
	place = take_unused(tracker);
	stretch = stretch_at(tracker, place);
	*stretch = (struct open_stretch){
		.thread = event->thread,
		.number = gets_number && !event->fails_field_tests ? ++tracker->count : 0,
		.group = event->group,
		.with_same_key = *latest,
	};
	tracker->has_nested |= *latest;
	*latest = place;
	stretch->selects = tracker->only_number ? stretch->number == tracker->only_number
						: !event->fails_field_tests;
	if (stretch->selects) {
		stretch->outer = *innermost;
		if (stretch->outer)
			stretch_at(tracker, stretch->outer)->inner = place;
		*innermost = place;
	}
	tracker->unended += stretch->number != 0;
	if (stretch->number && tracker->listener.open)
		tracker->listener.open(tracker->listener.data, stretch, event);
}

const struct open_stretch *stretch_tracker_covering(const struct stretch_tracker *tracker,
						    const struct thread *thread)
{
	uint32_t place = thread->number < tracker->innermost.count
				 ? tracker->innermost.items[thread->number]
				 : 0;

	if (tracker->closing && stretch_at(tracker, tracker->closing)->selects)
		place = tracker->closing;
	return place ? stretch_at(tracker, place) : NULL;
}
