/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/format2_batch.h"

#include <string.h>
#include <sys/param.h>

/* A record's first byte: an enum heap_event or DEFINITION, and flags. */
enum {
	KIND_MASK = 0x0f,
	DEFINITION = 0x0f,
	UNALIGNED = 0x10,
	SAME_BLOCK = 0x20,
	SAME_SIZE = 0x40,
	SAME_STACK = 0x80,
	FREE_HAS_STACK = SAME_SIZE, /* a free has no size */
};

enum {
	/* A definition can begin with this many of the outer frames of the one before it. */
	MOST_SHARED_FRAMES = 128,
	SHORTEST_CALL = 2, /* in bytes */
};

/* What a record is written relative to. It is all zeroes at the start of each event. */
struct format2_previous {
	uint64_t time, block, size, stack;
	unsigned frame_count;
	uint64_t frames[STACK_MAX_DEPTH];
};

static ALWAYS_INLINE uint64_t next_number(struct cursor *cursor)
{
	if (likely(cursor->next < cursor->end && *cursor->next < 0x80))
		return *cursor->next++;
	return cursor_uleb(cursor);
}

static void read_definition(struct cursor *rest, struct format2_previous *previous, unsigned end,
			    uint32_t process, struct stack_receiver receiver)
{
	uint64_t number = next_number(rest), shared = next_number(rest), added = next_number(rest);
	uint64_t *frames = previous->frames;

	if (end > STACK_UNSURE || shared > MIN(previous->frame_count, MOST_SHARED_FRAMES) ||
	    added > STACK_MAX_DEPTH - shared) {
		cursor_fail(rest);
		return;
	}
	previous->frame_count = shared + added;
	for (uint64_t i = shared; i < shared + added; i++)
		frames[i] = (i ? frames[i - 1] : 0) + unzigzag(next_number(rest));
	if (!rest->failed)
		receiver.define(receiver.data, process, number, end, frames, shared + added);
}

static ALWAYS_INLINE void read_call(struct cursor *rest, struct format2_previous *previous,
				    uint8_t first, struct unpacked_record *call)
{
	*call = (struct unpacked_record){ .kind = first & KIND_MASK };
	previous->time += next_number(rest);
	call->time = (int64_t) (previous->time << PACKED_TIME_SHIFT & UNPACKED_TIME_MASK);
	if (!(first & SAME_BLOCK))
		previous->block += unzigzag(next_number(rest))
				   << (first & UNALIGNED ? 0 : PACKED_ALIGNMENT_SHIFT);
	call->block = previous->block;
	if (heap_event_frees(call->kind)) {
		if (unlikely(first & FREE_HAS_STACK))
			call->stack = next_number(rest);
		return;
	}
	if (!(first & SAME_SIZE))
		previous->size = next_number(rest);
	if (!(first & SAME_STACK))
		previous->stack = next_number(rest);
	call->size = previous->size;
	call->stack = previous->stack;
	if (heap_event_has_extra(call->kind))
		call->extra = next_number(rest);
	if (call->kind == HEAP_REALLOC)
		call->extra = call->block + unzigzag(call->extra);
	if (call->kind == HEAP_POSIX_MEMALIGN)
		call->error = (int16_t) next_number(rest);
}

bool format2_batch_decode(struct unpacked_batch *batch, struct cursor bytes,
			  struct stack_receiver receiver, struct format2_head *ret)
{
	struct format2_previous previous = { 0 };
	struct unpacked_run run = { 0 };
	const uint8_t *first_new; /* what is before it was in an earlier event too */
	struct cursor name;
	uint64_t old_bytes;

	ret->clock = (int64_t) (cursor_uleb(&bytes) & UNPACKED_TIME_MASK);
	batch->lost_records = cursor_uleb(&bytes);
	ret->sequence = cursor_uleb(&bytes);
	run.thread.process = cursor_uleb(&bytes);
	run.thread.pid_namespace = cursor_uleb(&bytes);
	run.thread.pid = (int32_t) cursor_uleb(&bytes);
	run.thread.tid = (int32_t) cursor_uleb(&bytes);
	old_bytes = cursor_uleb(&bytes);
	name = cursor_take(&bytes, PACKED_NAME_SIZE);
	memcpy(run.thread.name, name.next, cursor_left(&name));
	first_new = bytes.next + MIN(old_bytes, cursor_left(&bytes));
	unpacked_batch_reset(batch, cursor_left(&bytes) / SHORTEST_CALL + 1);
	while (cursor_left(&bytes)) {
		const bool is_new = bytes.next >= first_new;
		const uint8_t first = *bytes.next++;

		if (likely((first & KIND_MASK) < HEAP_EVENT_COUNT)) {
			read_call(&bytes, &previous, first, &batch->records.items[run.end]);
			run.end += is_new && !bytes.failed;
		} else if ((first & KIND_MASK) == DEFINITION) {
			read_definition(&bytes, &previous, first >> 4, run.thread.process,
					receiver);
		} else {
			cursor_fail(&bytes);
		}
	}
	batch->records.count = run.end;
	if (run.end)
		vector_push(&batch->runs, run);
	return !bytes.failed;
}
