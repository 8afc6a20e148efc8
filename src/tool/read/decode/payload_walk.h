/* SPDX-License-Identifier: MIT */
/*
 * Visits all the fields of a decoded event. This is slower than decoding, and is done only to show
 * the fields or to find one by name.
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

/*
 * The event's member "fields" must point to a struct decoded_payload. Decoding has checked its
 * bounds.
 */
field_walker payload_walk;

#endif
