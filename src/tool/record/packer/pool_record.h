/* SPDX-License-Identifier: MIT */
/*
 * Parses the records of event_pool.h. Any recorded process may have written anything there, so the
 * words must be a private copy, and every length is checked.
 */
#ifndef TOOL_RECORD_PACKER_POOL_RECORD_H
#define TOOL_RECORD_PACKER_POOL_RECORD_H

#include "common/base/compiler.h"
#include "common/format/stack_text.h"
#include "protocol/control/event_pool.h"

/* At least RECORD_LONGEST_CALL words after the end must be readable. */
struct record_span {
	const uint64_t *next, *end;
};

struct pool_call {
	enum heap_event event;
	uint32_t stack, error;
	uint64_t block, size, extra;
};

/* text and array point into the span. The text has no terminating NUL. */
struct pool_event {
	enum recorded_type type;
	uint32_t stack;
	uint64_t numbers[RECORDED_MOST_NUMBERS];
	const char *text;
	const void *array;
	size_t text_size, array_size;
};

struct pool_stack {
	uint32_t number;
	enum stack_end end;
	unsigned count;
	const uint64_t *frames; /* innermost first */
};

static inline unsigned record_kind(uint64_t first_word)
{
	return first_word & RECORD_KIND_MASK;
}

static inline uint64_t record_time(uint64_t first_word)
{
	return first_word >> RECORD_TIME_AT;
}

/* Each of these steps over one record of its kind, or returns false if that is not valid. */
bool pool_event_take(struct record_span *span, struct pool_event *ret);
bool pool_stack_take(struct record_span *span, struct pool_stack *ret);

static ALWAYS_INLINE bool pool_call_take(struct record_span *span, struct pool_call *ret)
{
	const uint64_t *words = span->next;
	const enum heap_event event = record_kind(*words);
	const bool has_size = !heap_event_frees(event);
	const uint64_t third = words[2] & -(uint64_t) has_size;
	const uint64_t *after = words + 2 + has_size;

	*ret = (struct pool_call){ .event = event,
				   .block = words[1],
				   .size = third >> RECORD_SIZE_AT,
				   .stack = third & ((1 << RECORD_SIZE_AT) - 1) };
	if (unlikely(*words & RECORD_IS_LONG)) {
		ret->size = third;
		ret->extra = words[3];
		ret->stack = words[4];
		ret->error = words[4] >> 32;
		after = words + RECORD_LONGEST_CALL;
	}
	if (unlikely(event >= HEAP_EVENT_COUNT || after > span->end))
		return false;
	span->next = after;
	return true;
}

#endif
