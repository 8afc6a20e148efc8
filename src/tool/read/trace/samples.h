/* SPDX-License-Identifier: MIT */
/*
 * Gives each sampled block its weight, and tracks which blocks are live. From time to time the
 * recorder lists all live samples again, which is called a restatement. A restatement must add only
 * the blocks whose allocation is not in this part of the trace.
 */
#ifndef TOOL_READ_TRACE_SAMPLES_H
#define TOOL_READ_TRACE_SAMPLES_H

#include "tool/model/trace_info.h"
#include "tool/read/decode/source_event.h"

struct open_restatement {
	const struct thread *writer; /* NULL if none is under way */
	uint32_t number;
	uint64_t blocks_seen;
};

/* The owner sets trace, and zeroes the other members. */
struct sample_follower {
	struct trace_info *trace;
	/*
	 * The key is the process and the address. The value is twice the number of the restatement
	 * in which the block last changed, plus 1 if the block is live.
	 */
	struct hash_map blocks;
	VECTOR(struct open_restatement) restatements; /* by process number */
};

void sample_follower_deinit(struct sample_follower *follower);

static inline bool is_about_samples(const struct source_event *source)
{
	return source_has(source, ROLE_INTERVAL) || source->layout->kind == EVENT_RESTATEMENT ||
	       (source->layout->kind == EVENT_FREE && source_has(source, ROLE_FLAGS));
}

/*
 * Fills in the event's sampling fields. A restated block that was not known before becomes an
 * allocation, and the caller must read its stack.
 */
void sample_follower_add(struct sample_follower *follower, const struct source_event *source,
			 struct event *event);

#endif
