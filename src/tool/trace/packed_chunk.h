/* Decodes the calls in one packed event, which may come from anywhere. */
#ifndef TOOL_TRACE_PACKED_CHUNK_H
#define TOOL_TRACE_PACKED_CHUNK_H

#include "common/base/cursor.h"
#include "common/format/packed_calls.h"
#include "tool/decode/source_event.h"

enum {
	PACKED_CALLS_KEPT = 64,
	PACKED_CALLS_AHEAD = 10,
};

struct heap_call_values {
	int64_t time;
	enum heap_event event;
	uint64_t block, size, extra, error;
	uint64_t stack_id; /* 0 for none */
};

struct packed_chunk {
	uint64_t lost_calls; /* since the last event that told of any */
	uint64_t sequence, process;
	uint64_t pid_namespace, pid, tid;
	char name[PACKED_NAME_SIZE + 1];

	/* Decoding runs some calls ahead, so that their blocks and stacks can be prefetched. */
	struct heap_call_values calls[PACKED_CALLS_KEPT];
	size_t used, decoded; /* calls so far; the one at hand is the first that is not used */
	int64_t time;	      /* of the latest that was decoded */

	int64_t clock_offset;
	const uint8_t *first_new; /* what is before it was in an earlier event too */
	struct cursor rest;
	struct packed_previous previous;
	uint64_t defined[PACKED_SHARED_FRAMES];
	unsigned defined_count;
	uint8_t bytes[];
};

/* Takes a copy. salt keeps the ids of one recording's stacks apart from another's. */
struct packed_chunk *packed_chunk_create(struct plain_value bytes, int64_t time, uint64_t salt);

/* Decodes ahead, and passes on the definitions that it meets. False if no call is at hand. */
bool packed_chunk_fill(struct packed_chunk *chunk, const struct source_listener *listener);

static inline const struct heap_call_values *packed_chunk_call(const struct packed_chunk *chunk)
{
	return &chunk->calls[chunk->used % PACKED_CALLS_KEPT];
}

/* Near the end it is an earlier one. */
static inline const struct heap_call_values *packed_chunk_upcoming(const struct packed_chunk *chunk)
{
	return &chunk->calls[(chunk->used + PACKED_CALLS_AHEAD) % PACKED_CALLS_KEPT];
}

static inline bool packed_chunk_is_damaged(const struct packed_chunk *chunk)
{
	return chunk->rest.failed;
}

#endif
