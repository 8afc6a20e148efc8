/* SPDX-License-Identifier: MIT */
/* A binary heap of streams, ordered by the time of their next event, and then by their address. */
#ifndef TOOL_READ_DECODE_TIME_QUEUE_H
#define TOOL_READ_DECODE_TIME_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/read/decode/binary_heap.h"

struct queued_stream {
	int64_t time;
	void *stream;
};

typedef VECTOR(struct queued_stream) time_queue;

static inline bool time_queue_precedes(const struct queued_stream *a, const struct queued_stream *b)
{
	return a->time != b->time ? a->time < b->time : a->stream < b->stream;
}

static inline void time_queue_add(time_queue *queue, struct queued_stream added)
{
	binary_heap_add(queue, added, time_queue_precedes);
}

static inline void time_queue_replace_first(time_queue *queue, struct queued_stream moved)
{
	*queue->items = moved;
	binary_heap_sink_first(queue, time_queue_precedes);
}

static inline void time_queue_remove_first(time_queue *queue)
{
	time_queue_replace_first(queue, queue->items[--queue->count]);
}

#endif
