/* SPDX-License-Identifier: MIT */
/* Runs the steps of a plan over bytes, and never reads a field that ends past their limit. */
#ifndef TOOL_READ_DECODE_DECODING_H
#define TOOL_READ_DECODE_DECODING_H

#include "tool/read/decode/decoding_plan.h"

typedef VECTOR(void *) block_list;

struct decoding {
	/* They start at an aligned place in their packet, and LOAD_OVERRUN more follow the limit.
	 */
	const uint8_t *bytes;
	size_t position, limit;
	uint64_t clock;
	const struct channel_plan *channel;
	union source_word *slots;
	block_list *copies; /* takes the values that cannot be used where they lie */
};

enum decoding_result {
	DECODED,
	DECODING_NEEDS_MORE,
	DECODING_FAILED,
};

/* Moves the position and the clock only if it succeeds. */
enum decoding_result decoding_run(struct decoding *decoding, const struct decoding_step *step);

/* Decodes up to *count of the channel's events, each into the slots after the last one's. Sets it.
 */
enum decoding_result decoding_run_events(struct decoding *decoding, size_t *count);

static inline uint64_t decoding_meaning(const struct decoding *decoding, enum field_meaning meaning)
{
	return decoding->slots[SLOT_OF_MEANINGS + meaning].number;
}

#endif
