/* SPDX-License-Identifier: MIT */
/* Reads the heap's calls from the columns of a packed event. */
#ifndef TOOL_READ_TRACE_CALL_DECODER_H
#define TOOL_READ_TRACE_CALL_DECODER_H

#include "tool/read/trace/unpacked_batch.h"

enum {
	CALLS_BETWEEN_CHECKS = 64,
	/*
	 * This many zero bytes must follow each column, so that the decoder need not check for the
	 * end at each call. A call that is decoded from zeroes takes at most five bytes.
	 */
	COLUMN_PADDING = 5 * CALLS_BETWEEN_CHECKS + PACKED_LONGEST_NUMBER,
};

struct call_decoder {
	uint64_t time; /* of the run's latest call, in the packed unit */
	const uint8_t *next[COLUMN_COUNT], *ends[COLUMN_COUNT], *steps;
	uint32_t call_count, block_count, stack;
	uint64_t new_blocks[2]; /* the latest new address of an allocation, and of a free */
	uint64_t recent[RECENT_BLOCKS];
};

void call_decoder_init(struct call_decoder *decoder, const struct byte_buffer *columns);

/*
 * Decodes count calls. Returns false if the columns do not hold that many valid calls. No call gets
 * a time before earliest.
 */
bool call_decoder_take(struct call_decoder *decoder, struct unpacked_record *records, size_t count,
		       int64_t earliest);

/* Whether the columns held exactly the calls that were taken. */
bool call_decoder_is_at_end(const struct call_decoder *decoder);

#endif
