/*
 * Stands between a reader and its listener, and turns packed events into the ordinary events that
 * they stand for, each in its place in time.
 */
#ifndef TOOL_TRACE_UNPACKER_H
#define TOOL_TRACE_UNPACKER_H

#include "tool/decode/source_event.h"
#include "tool/model/trace_health.h"

struct queued_chunk {
	int64_t time; /* of its next call */
	struct packed_chunk *chunk;
	struct unpacked_channels *channels;
};

struct unpacker {
	const struct source_listener *listener;
	struct trace_health *health;
	VECTOR(struct unpacked_channels *) channels;
	VECTOR(struct queued_chunk) queue; /* a binary heap, by the time of each one's next call */
	bool is_stopped, has_met_damage;
};

/* What the reader is to call. */
struct source_listener unpacker_init(struct unpacker *unpacker,
				     const struct source_listener *listener,
				     struct trace_health *health);

/* Call it after the last event. It passes on the calls that are left, and frees everything. */
void unpacker_finish(struct unpacker *unpacker);

#endif
