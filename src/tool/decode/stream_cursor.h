/*
 * Reads the events of one stream from its files, a window of bytes at a time. It keeps no file open
 * and maps none, so neither thousands of streams nor a file that shrinks can hurt it.
 */
#ifndef TOOL_DECODE_STREAM_CURSOR_H
#define TOOL_DECODE_STREAM_CURSOR_H

#include "tool/decode/decoding.h"
#include "tool/files/folders.h"

/* What the cursors of one reading share. */
struct reading_state {
	struct trace_health *health;
	size_t window_size;
	uint64_t bytes_done, bytes_in_all;
	void (*progress)(double fraction); /* or NULL */
};

/* A file, and what its first packet says. */
struct stream_part {
	const struct stream_file *file;
	const struct channel_plan *channel;
	uint64_t stream;
	uint64_t begin_cycles;
};

struct stream_cursor {
	struct source_event event;
	struct decoding decoding;
	const struct decoding_plan *plan;
	struct reading_state *reading;
	uint64_t overlap_cycles;
	int64_t clock_origin; /* in nanoseconds */
	uint64_t frequency;

	const struct stream_part *part, *parts_end;
	bool is_part_damaged;
	/* Offsets in the file. */
	uint64_t packet_start, content_end, packet_end, window_start;
	uint8_t *window;
	size_t window_capacity;

	/* Of the packets so far. */
	bool has_begun;
	uint64_t sequence, discarded;
	const struct stream_part *last_filled_part; /* NULL until one had events */
	uint64_t last_filled_sequence;
};

/* Returns false if the file does not begin with a packet of this trace. */
bool stream_part_identify(struct stream_part *ret, const struct decoding_plan *plan,
			  const struct stream_file *file);

/* The parts are those of one stream, earliest first. The cursor may not be moved afterwards. */
void stream_cursor_init(struct stream_cursor *cursor, const struct decoding_plan *plan,
			const struct stream_part *parts, size_t count,
			struct reading_state *reading);
void stream_cursor_deinit(struct stream_cursor *cursor);

/* Decodes the next event into the cursor's. Returns false if there is none. */
bool stream_cursor_next(struct stream_cursor *cursor);

#endif
