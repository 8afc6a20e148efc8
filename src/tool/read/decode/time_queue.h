/* SPDX-License-Identifier: MIT */
/* Streams by the time of their next event: a binary heap. A tie goes to the lower address. */
#ifndef TOOL_READ_DECODE_TIME_QUEUE_H
#define TOOL_READ_DECODE_TIME_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/base/util/vector.h"

struct queued_stream {
	int64_t time;
	void *stream;
};

typedef VECTOR(struct queued_stream) time_queue;

static inline bool time_queue_precedes(struct queued_stream a, struct queued_stream b)
{
	return a.time != b.time ? a.time < b.time : a.stream < b.stream;
}

static inline void time_queue_add(time_queue *queue, struct queued_stream added)
{
	size_t at = queue->count;

	vector_push(queue, added);
	for (; at && time_queue_precedes(added, queue->items[(at - 1) / 2]); at = (at - 1) / 2)
		queue->items[at] = queue->items[(at - 1) / 2];
	queue->items[at] = added;
}

static inline void time_queue_replace_first(time_queue *queue, struct queued_stream moved)
{
	struct queued_stream *items = queue->items;
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
		child += child + 1 < queue->count &&
			 time_queue_precedes(items[child + 1], items[child]);
		if (time_queue_precedes(moved, items[child]))
			break;
		items[at] = items[child];
	}
	items[at] = moved;
}

static inline void time_queue_remove_first(time_queue *queue)
{
	time_queue_replace_first(queue, queue->items[--queue->count]);
}

#endif
