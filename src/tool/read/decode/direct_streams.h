/* SPDX-License-Identifier: MIT */
/* The state of the direct reader, which direct_reader.c and direct_following.c share. */
#ifndef TOOL_READ_DECODE_DIRECT_STREAMS_H
#define TOOL_READ_DECODE_DIRECT_STREAMS_H

#include "tool/read/decode/direct_reader.h"
#include "tool/read/decode/payload_walk.h"
#include "tool/read/decode/read_ahead.h"
#include "tool/read/decode/stream_cursor.h"
#include "tool/read/decode/time_queue.h"

struct planned_trace {
	const struct trace_group *group;
	struct decoding_plan plan;
	VECTOR(struct stream_part) parts; /* by channel, stream and time */
};

/* Fills a stream's next batch. */
struct batch_supply {
	struct ahead_job job;
	struct stream_cursor cursor;
	struct event_batch next;
};

struct direct_stream {
	struct source_event event;
	struct decoded_payload payload;
	const union source_word *next, *end; /* in the batch */
	struct event_batch batch;
	struct batch_supply supply;
	const struct stream_part *first_part;
	bool has_ended; /* as far as its files go */
};

struct direct_reader {
	const struct source_listener *listener;
	struct trace_health *health;
	struct planned_trace *traces;
	size_t trace_count;
	struct direct_stream *streams;
	size_t stream_count, stream_capacity;
	size_t window_size;
	struct hash_map wanted_channels; /* the listener's answer, by the channel's plan */
	bool is_following;
	uint64_t bytes_passed, bytes_in_all;
	time_queue queue;
	struct read_ahead ahead;
};

enum {
	CHANNEL_IS_DECLINED = 1,
	CHANNEL_IS_WANTED
};

/* Lists the files of the trace's group in trace->parts, which must be empty. */
void planned_trace_find_parts(struct planned_trace *trace, struct trace_health *health);

/* Returns the part after the last one that belongs to the same stream as the given part. */
const struct stream_part *planned_trace_end_of_stream(const struct planned_trace *trace,
						      const struct stream_part *first);

/* The reader must have room for another stream. The new stream counts as ended until it is woken.
 */
void direct_reader_add_stream(struct direct_reader *reader, const struct planned_trace *trace,
			      const struct stream_part *first);

/* Queues each ended stream whose files have more events. */
void direct_reader_wake_streams(struct direct_reader *reader);

#endif
