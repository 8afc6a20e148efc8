/* The bytes of a packed event, which doc/trace-format.md describes. */
#ifndef COMMON_FORMAT_PACKED_CALLS_H
#define COMMON_FORMAT_PACKED_CALLS_H

#include <endian.h>
#include <stdbool.h>

#include "common/base/compiler.h"
#include "common/format/heap_call.h"
#include "common/format/packed_sources.h"
#include "common/format/stack_text.h"

/* A record's first byte: an enum heap_event or PACKED_DEFINITION, and flags. */
enum {
	PACKED_KIND_MASK = 0x0f,
	PACKED_DEFINITION = 0x0f,
	PACKED_UNALIGNED = 0x10,
	PACKED_SAME_BLOCK = 0x20,
	PACKED_SAME_SIZE = 0x40,
	PACKED_SAME_STACK = 0x80,
	PACKED_FREE_HAS_STACK = PACKED_SAME_SIZE, /* a free has no size */
};

enum {
	PACKED_TIME_SHIFT = 3,
	PACKED_ALIGNMENT_SHIFT = 4,
	PACKED_NAME_SIZE = 16,
	/* A definition can begin with this many of the outer frames of the one before it. */
	PACKED_SHARED_FRAMES = 128,
	PACKED_LONGEST_NUMBER = 10,
	PACKED_LONGEST_CALL = 1 + 6 * PACKED_LONGEST_NUMBER,
};

/* What a call is written relative to. It is all zeroes at the start of each event. */
struct packed_previous {
	uint64_t time; /* of the monotonic clock, shifted */
	uint64_t block, size, stack;
};

static inline uint64_t zigzag(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t unzigzag(uint64_t number)
{
	return number >> 1 ^ -(number & 1);
}

/*
 * Writes unsigned LEB128, and may scribble on the three bytes after it. Lengths vary too much for
 * the processor to predict, so the usual ones take no branch.
 */
static ALWAYS_INLINE uint8_t *pack_number(uint8_t *out, uint64_t number)
{
	uint32_t bytes, more;

	for (; unlikely(number >> 28); number >>= 7)
		*out++ = number | 0x80;
	more = (31 - __builtin_clz(number | 1)) * 37 >> 8;
	bytes = (number & 0x7f) | (number << 1 & 0x7f00) | (number << 2 & 0x7f0000) |
		(number << 3 & 0x7f000000);
	bytes = htole32(bytes | 0x808080 >> (24 - 8 * more));
	__builtin_memcpy(out, &bytes, sizeof(bytes));
	return out + more + 1;
}

static ALWAYS_INLINE uint8_t *pack_unless(uint8_t *out, uint64_t number, bool is_left_out)
{
	return out + ((pack_number(out, number) - out) & -(intptr_t) !is_left_out);
}

/* time is shifted already, and no earlier than the previous one. */
static ALWAYS_INLINE uint8_t *pack_call(uint8_t *out, struct packed_previous *previous,
					struct heap_call call, uint64_t time, uint64_t stack)
{
	uint64_t step = call.block - previous->block;
	bool is_unaligned = step % (1 << PACKED_ALIGNMENT_SHIFT);
	bool is_same_size = call.size == previous->size, is_same_stack = stack == previous->stack;
	uint8_t first = call.event | is_unaligned * PACKED_UNALIGNED | !step * PACKED_SAME_BLOCK;
	uint8_t *next = pack_number(out + 1, time - previous->time);

	next = pack_unless(next, zigzag((int64_t) step >> !is_unaligned * PACKED_ALIGNMENT_SHIFT),
			   !step);
	previous->time = time;
	previous->block = call.block;
	if (!heap_event_frees(call.event)) {
		first |= is_same_size * PACKED_SAME_SIZE | is_same_stack * PACKED_SAME_STACK;
		next = pack_unless(pack_unless(next, call.size, is_same_size), stack,
				   is_same_stack);
		previous->size = call.size;
		previous->stack = stack;
	} else if (unlikely(stack)) {
		first |= PACKED_FREE_HAS_STACK;
		next = pack_number(next, stack);
	}
	if (heap_event_has_extra(call.event))
		next = pack_number(next, call.event == HEAP_REALLOC
						 ? zigzag((uint64_t) call.extra - call.block)
						 : call.extra);
	if (call.event == HEAP_POSIX_MEMALIGN)
		next = pack_number(next, (uint32_t) call.error);
	*out = first;
	return next;
}

#endif
