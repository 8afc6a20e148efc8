/* SPDX-License-Identifier: MIT */
/*
 * Pairs the events of --between. A closing event ends the latest open stretch with the same key.
 * Without --key, it ends the latest open stretch of its thread. A stretch covers what the opening
 * thread does until then.
 */
#ifndef TOOL_ANALYSE_SELECT_STRETCH_TRACKER_H
#define TOOL_ANALYSE_SELECT_STRETCH_TRACKER_H

#include "tool/model/event.h"
#include "tool/model/process.h"

struct open_stretch {
	const struct thread *thread;
	uint32_t number; /* from 1; or 0 if it is not selected as a whole */
	uint32_t group;
	bool selects; /* whether the events that it covers are selected */
	/*
	 * These are indexes + 1. They link the open stretches of one thread, but only those that
	 * select events.
	 */
	uint32_t outer, inner;
	uint32_t with_same_key; /* for an unused entry, the next unused entry */
};

/* The listener is told only about the stretches that have numbers. */
struct stretch_listener {
	void (*open)(void *data, const struct open_stretch *stretch, const struct event *event);
	/*
	 * This is called after the closing event has been processed, since that event belongs to
	 * the stretch.
	 */
	void (*close)(void *data, const struct open_stretch *stretch, int64_t time);
	void *data;
};

/* A zeroed tracker is empty. */
struct stretch_tracker {
	struct stretch_listener listener;
	uint32_t only_number;	  /* if not 0, only the stretch with this number selects */
	uint32_t count, unended;  /* these count only the stretches with numbers */
	bool has_nested;	  /* a stretch has opened inside another with the same key */
	uint32_t ended_elsewhere; /* how many ended in another thread than they began in */

	VECTOR(struct open_stretch) stretches;
	struct hash_map by_key;
	VECTOR(uint32_t) innermost; /* by thread number */
	uint32_t first_unused;
	uint32_t closing; /* the stretch that the latest event has closed */
	int64_t closing_time;
};

void stretch_tracker_deinit(struct stretch_tracker *tracker);

/* Returns false if no such stretch is open. */
bool stretch_tracker_close(struct stretch_tracker *tracker, const struct event *event);
void stretch_tracker_open(struct stretch_tracker *tracker, const struct event *event,
			  bool gets_number);

void stretch_tracker_drop_closing(struct stretch_tracker *tracker);

/* Call this after each event, and before the next. */
static inline void stretch_tracker_settle(struct stretch_tracker *tracker)
{
	if (tracker->closing)
		stretch_tracker_drop_closing(tracker);
}

/* Whether the latest event has closed the only stretch that covers the thread. */
static inline bool stretch_tracker_is_closing(const struct stretch_tracker *tracker,
					      const struct thread *thread)
{
	const struct open_stretch *closing =
		tracker->closing ? &tracker->stretches.items[tracker->closing - 1] : NULL;

	return closing && closing->thread == thread && !closing->outer && !closing->inner;
}

/* The innermost stretch that selects the thread's latest event, or NULL. */
const struct open_stretch *stretch_tracker_covering(const struct stretch_tracker *tracker,
						    const struct thread *thread);

#endif
