#include "tool/trace/packed_chunk.h"

#include <string.h>
#include <sys/param.h>

#include "tool/util/memory.h"

/* Some 35 years, so that no sum of times overflows. */
#define LATEST_TIME (UINT64_C(1) << 60)

struct packed_chunk *packed_chunk_create(struct plain_value bytes, int64_t time, uint64_t salt)
{
	struct packed_chunk *chunk = xcalloc(1, sizeof(*chunk) + bytes.number);
	struct cursor *rest = &chunk->rest, name;
	uint64_t old_bytes;

	memcpy(chunk->bytes, bytes.data, bytes.number);
	*rest = cursor_over(chunk->bytes, bytes.number);
	chunk->time = time;
	chunk->clock_offset = (uint64_t) time - cursor_uleb(rest) % LATEST_TIME;
	chunk->lost_calls = cursor_uleb(rest);
	chunk->sequence = cursor_uleb(rest);
	chunk->process = hash_number(hash_number(salt) + cursor_uleb(rest));
	chunk->pid_namespace = cursor_uleb(rest);
	chunk->pid = cursor_uleb(rest);
	chunk->tid = cursor_uleb(rest);
	old_bytes = cursor_uleb(rest);
	name = cursor_take(rest, PACKED_NAME_SIZE);
	memcpy(chunk->name, name.next, cursor_left(&name));
	chunk->first_new = rest->next + MIN(old_bytes, cursor_left(rest));
	return chunk;
}

static NOINLINE uint64_t next_long_number(struct cursor *cursor)
{
	return cursor_uleb(cursor);
}

static ALWAYS_INLINE uint64_t next_number(struct cursor *cursor)
{
	struct cursor copy;
	uint64_t number;

	if (likely(cursor->next < cursor->end && *cursor->next < 0x80))
		return *cursor->next++;
	if (likely(cursor_left(cursor) >= 2 && cursor->next[1] < 0x80)) {
		cursor->next += 2;
		return (cursor->next[-2] & 0x7f) | cursor->next[-1] << 7;
	}
	if (likely(cursor_left(cursor) >= 3 && cursor->next[2] < 0x80)) {
		cursor->next += 3;
		return (cursor->next[-3] & 0x7f) | (cursor->next[-2] & 0x7f) << 7 |
		       cursor->next[-1] << 14;
	}
	/* With a copy, the caller's cursor can stay in registers. */
	copy = *cursor;
	number = next_long_number(&copy);
	*cursor = copy;
	return number;
}

static uint64_t stack_id(const struct packed_chunk *chunk, uint64_t number)
{
	return number ? chunk->process + number : 0;
}

static NOINLINE void read_definition(struct packed_chunk *chunk, unsigned end,
				     const struct source_listener *listener)
{
	struct cursor *rest = &chunk->rest;
	uint64_t number = next_number(rest), shared = next_number(rest), added = next_number(rest);
	uint64_t frames[STACK_MAX_DEPTH];

	if (end > STACK_UNSURE || shared > chunk->defined_count ||
	    added > STACK_MAX_DEPTH - shared) {
		cursor_fail(rest);
		return;
	}
	memcpy(frames, chunk->defined, shared * sizeof(*frames));
	for (uint64_t i = shared; i < shared + added; i++)
		frames[i] = (i ? frames[i - 1] : 0) + unzigzag(next_number(rest));
	chunk->defined_count = MIN(shared + added, PACKED_SHARED_FRAMES);
	memcpy(chunk->defined, frames, chunk->defined_count * sizeof(*frames));
	if (!rest->failed && listener->define_stack)
		listener->define_stack(listener->data, stack_id(chunk, number), end, frames,
				       shared + added);
}

static ALWAYS_INLINE void read_call(const struct packed_chunk *chunk, struct cursor *rest,
				    struct packed_previous *previous, uint8_t first,
				    struct heap_call_values *call)
{
	*call = (struct heap_call_values){ .event = first & PACKED_KIND_MASK };
	previous->time += next_number(rest);
	if (!(first & PACKED_SAME_BLOCK))
		previous->block += unzigzag(next_number(rest))
				   << (first & PACKED_UNALIGNED ? 0 : PACKED_ALIGNMENT_SHIFT);
	call->block = previous->block;
	if (heap_event_frees(call->event)) {
		if (unlikely(first & PACKED_FREE_HAS_STACK))
			call->stack_id = stack_id(chunk, next_number(rest));
		return;
	}
	if (!(first & PACKED_SAME_SIZE))
		previous->size = next_number(rest);
	if (!(first & PACKED_SAME_STACK))
		previous->stack = next_number(rest);
	call->size = previous->size;
	call->stack_id = stack_id(chunk, previous->stack);
	if (heap_event_has_extra(call->event))
		call->extra = next_number(rest);
	if (call->event == HEAP_REALLOC)
		call->extra = call->block + unzigzag(call->extra);
	if (call->event == HEAP_POSIX_MEMALIGN)
		call->error = (int32_t) next_number(rest);
}

bool packed_chunk_fill(struct packed_chunk *chunk, const struct source_listener *listener)
{
	struct packed_previous previous = chunk->previous;
	struct cursor rest = chunk->rest;
	size_t decoded = chunk->decoded;

	for (size_t most = chunk->used + PACKED_CALLS_KEPT;
	     decoded < most && rest.next < rest.end;) {
		struct heap_call_values *call = &chunk->calls[decoded % PACKED_CALLS_KEPT];
		bool is_new = rest.next >= chunk->first_new;
		uint8_t first = *rest.next++;
		int64_t time;

		if (unlikely((first & PACKED_KIND_MASK) >= HEAP_EVENT_COUNT)) {
			chunk->rest = rest;
			if ((first & PACKED_KIND_MASK) == PACKED_DEFINITION)
				read_definition(chunk, first >> 4, listener);
			else
				cursor_fail(&chunk->rest);
			rest = chunk->rest;
			continue;
		}
		read_call(chunk, &rest, &previous, first, call);
		if (unlikely(!is_new || rest.failed))
			continue;
		time = (uint64_t) chunk->clock_offset +
		       (previous.time << PACKED_TIME_SHIFT) % LATEST_TIME;
		/* One whose time is before its event's was still under way then. */
		call->time = chunk->time = MAX(chunk->time, time);
		decoded++;
	}
	chunk->previous = previous;
	chunk->rest = rest;
	chunk->decoded = decoded;
	return chunk->used < chunk->decoded;
}
