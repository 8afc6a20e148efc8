/* SPDX-License-Identifier: MIT */
/* Writes the heap's calls into their columns, in a form that compresses well. */
#ifndef TOOL_RECORD_PACKER_CALL_ENCODER_H
#define TOOL_RECORD_PACKER_CALL_ENCODER_H

#include "protocol/events/packed_format.h"
#include "tool/record/packer/pool_record.h"

enum {
	LONGEST_ENCODED_CALL = 6 + 6 * PACKED_LONGEST_NUMBER, /* in all columns together */
	BLOCK_HASH_BITS = 13,
};

/* The earlier values from which the next call is delta-encoded. Each packed event resets them. */
struct call_encoder {
	uint64_t time; /* of the run's latest call */
	uint32_t call_count, block_count, stack;
	uint64_t new_blocks[2]; /* the last new address that was allocated, and that was freed */
	uint64_t recent[RECENT_BLOCKS];
	uint16_t places[1 << BLOCK_HASH_BITS]; /* in recent, by a hash of the address */
};

/*
 * Encodes at most so many calls, and stops before a record that is no valid call. Returns how many
 * it encoded. No time is written as later than latest. ends are those of the columns.
 */
size_t call_encoder_add(struct call_encoder *encoder, uint8_t **ends, struct record_span *span,
			size_t most, uint64_t latest);

#endif
