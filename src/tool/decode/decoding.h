/* Runs the steps of a plan over bytes, and never reads a field that ends past their limit. */
#ifndef TOOL_DECODE_DECODING_H
#define TOOL_DECODE_DECODING_H

#include "tool/decode/decoding_plan.h"

struct decoding {
	/* They start at an aligned place in their packet, and LOAD_OVERRUN more follow the limit.
	 */
	const uint8_t *bytes;
	size_t position, limit;
	uint64_t clock;
	const struct channel_plan *channel;
	struct plain_value *slots;
	struct stack_value *stacks;
	void *rooms[ROLE_LIMIT]; /* for the values that cannot be used where they lie */

	/* Of the last event. */
	uint32_t event_index;
	size_t payload_position;
};

enum decoding_result {
	DECODED,
	DECODING_NEEDS_MORE,
	DECODING_FAILED,
};

/* Moves the position only if it succeeds. */
enum decoding_result decoding_run(struct decoding *decoding, const struct decoding_step *step);

static inline uint64_t decoding_meaning(const struct decoding *decoding, enum field_meaning meaning)
{
	return decoding->slots[SLOT_OF_MEANINGS + meaning].number;
}

#endif
