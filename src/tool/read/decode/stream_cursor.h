/* SPDX-License-Identifier: MIT */
/*
 * Decodes one stream from its files, a batch of events at a time. It keeps no file open and maps
 * none, so neither thousands of streams nor a file that shrinks can hurt it.
 */
#ifndef TOOL_READ_DECODE_STREAM_CURSOR_H
#define TOOL_READ_DECODE_STREAM_CURSOR_H

#include "tool/read/decode/decoding.h"
#include "tool/read/files/directories.h"

enum {
	BATCH_OVERRUN = 16 /* events of padding after a batch, for prefetching */
};

/* The losses and the damage that were found while a batch was decoded. */
struct batch_notes {
	uint64_t lost_events, lost_packets, bytes_passed;
	unsigned damaged_files;
};

/* All zeroes is an empty batch. */
struct event_batch {
	size_t count;		  /* 0 at the stream's end */
	union source_word *words; /* of decoded events, whose times are in nanoseconds */
	uint8_t *bytes;
	uint64_t cpu; /* of its packet */
	size_t word_capacity, byte_capacity;
	block_list copies;
	struct batch_notes notes;
};

void event_batch_deinit(struct event_batch *batch);

/* A file, and what its first packet says. */
struct stream_part {
	const struct stream_file *file;
	const struct channel_plan *channel;
	uint64_t stream;
	uint64_t begin_cycles;
};

/* Returns false if the file does not begin with a packet of this trace. */
bool stream_part_identify(struct stream_part *ret, const struct decoding_plan *plan,
			  const struct stream_file *file);

struct stream_cursor {
	/*
	 * Set these members, and zero the rest. The parts are one stream's files, earliest first.
	 */
	const struct decoding_plan *plan;
	const struct stream_part *part, *parts_end;
	uint64_t overlap_cycles;
	size_t window_size; /* how many bytes make a batch */

	uint64_t packet_start, offset, content_end, packet_end; /* in the file */
	uint64_t clock, cpu;
	bool is_part_damaged;

	/* These describe the packets that have been read so far. */
	bool has_begun;
	uint64_t sequence, discarded;
	const struct stream_part *last_filled_part; /* NULL until a packet has had events */
	uint64_t last_filled_sequence;
};

/*
 * Replaces the batch's events with the next ones. Only the cursor and the batch are changed, so any
 * thread may call this.
 */
void stream_cursor_fill(struct stream_cursor *cursor, struct event_batch *batch);

#endif
