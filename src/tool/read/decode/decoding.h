/* SPDX-License-Identifier: MIT */
/* Decodes bytes by the steps of a plan. It never decodes a field that ends past the limit. */
#ifndef TOOL_READ_DECODE_DECODING_H
#define TOOL_READ_DECODE_DECODING_H

#include "tool/read/decode/decoding_plan.h"

typedef VECTOR(void *) block_list;

struct decoding {
	/*
	 * The bytes start at an aligned offset in their packet. LOAD_OVERRUN readable bytes must
	 * follow the limit.
	 */
	const uint8_t *bytes;
	size_t position, limit;
	uint64_t clock;
	const struct channel_plan *channel;
	union source_word *slots;
	block_list *copies; /* owns the values that had to be copied or converted */
};

enum decoding_result {
	DECODED,
	DECODING_NEEDS_MORE,
	DECODING_FAILED,
};

/* Runs the steps from the given one on. The position and the clock advance only on success. */
enum decoding_result decoding_run(struct decoding *decoding, const struct decoding_step *step);

/*
 * Decodes up to *count of the channel's events, into consecutive runs of slots. Sets *count to the
 * number that it decoded.
 */
enum decoding_result decoding_run_events(struct decoding *decoding, size_t *count);

static inline uint64_t decoding_meaning(const struct decoding *decoding, enum field_meaning meaning)
{
	return decoding->slots[SLOT_OF_MEANINGS + meaning].number;
}

#endif
