/* SPDX-License-Identifier: MIT */
/* Decodes a packed event of format 2, which holds calls of one thread and is not compressed. */
#ifndef TOOL_READ_TRACE_FORMAT2_BATCH_H
#define TOOL_READ_TRACE_FORMAT2_BATCH_H

#include "tool/read/trace/unpacked_batch.h"

struct format2_head {
	int64_t clock;	   /* the monotonic clock at the event's timestamp */
	uint64_t sequence; /* orders the calls of one thread that have equal times */
};

/* Returns false if the bytes are damaged. The batch then holds the calls before the damage. */
bool format2_batch_decode(struct unpacked_batch *batch, struct cursor bytes,
			  struct stack_receiver receiver, struct format2_head *ret);

#endif
