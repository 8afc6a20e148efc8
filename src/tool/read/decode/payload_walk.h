/* SPDX-License-Identifier: MIT */
/* Goes through the fields of a decoded event, for those few who ask for them by name or show them.
 */
#ifndef TOOL_READ_DECODE_PAYLOAD_WALK_H
#define TOOL_READ_DECODE_PAYLOAD_WALK_H

#include "tool/read/decode/decoding_plan.h"

struct decoded_payload {
	const struct channel_plan *channel;
	const uint8_t *bytes;
	uint64_t cpu;
	const struct decoded_event *event;
};

/* The event's fields are a struct decoded_payload, whose bounds its decoding has checked.
 */
field_walker payload_walk;

#endif
