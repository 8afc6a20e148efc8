/* SPDX-License-Identifier: MIT */
/*
 * Weighs sampled blocks, and follows which are live, so that a restatement adds only those whose
 * allocation is not in this part of the trace.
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

/* Set the recording, and zero the rest. */
struct sample_follower {
	struct trace_info *trace;
	/* By process and address: twice the restatement of its last change, plus 1 if live. */
	struct hash_map blocks;
	VECTOR(struct open_restatement) restatements; /* by process number */
};

void sample_follower_deinit(struct sample_follower *follower);

static inline bool is_about_samples(const struct source_event *source)
{
	return source_has(source, ROLE_INTERVAL) || source->layout->kind == EVENT_RESTATEMENT ||
	       (source->layout->kind == EVENT_FREE && source_has(source, ROLE_FLAGS));
}

/* Completes the event. A restated block that is news becomes an allocation, with no stack. */
void sample_follower_add(struct sample_follower *follower, const struct source_event *source,
			 struct event *event);

#endif
