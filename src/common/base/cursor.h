/* SPDX-License-Identifier: MIT */
/* A bounds-checked reader. After a failure every read gives zero, so one check at the end will do.
 */
#ifndef COMMON_BASE_CURSOR_H
#define COMMON_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cursor {
	const uint8_t *next;
	const uint8_t *end;
	bool failed;
};

static inline struct cursor cursor_over(const void *start, size_t size)
{
	return (struct cursor){ .next = start, .end = (const uint8_t *) start + size };
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return cursor->end - cursor->next;
}

static inline void cursor_fail(struct cursor *cursor)
{
	cursor->next = cursor->end;
	cursor->failed = true;
}

/* Steps over size bytes, and returns a cursor over them. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t size)
{
	struct cursor part = *cursor;

	if (size > cursor_left(cursor)) {
		cursor_fail(cursor);
		return *cursor;
	}
	if (size) /* an empty cursor may hold NULL, to which C lets nothing be added */
		cursor->next += size;
	part.end = cursor->next;
	return part;
}

#define CURSOR_READER(name, type) \
	static inline type name(struct cursor *cursor) \
	{ \
		struct cursor part = cursor_take(cursor, sizeof(type)); \
		type value = 0; \
\
		if (!part.failed) \
			__builtin_memcpy(&value, part.next, sizeof(type)); \
		return value; \
	}

CURSOR_READER(cursor_u8, uint8_t)
CURSOR_READER(cursor_u16, uint16_t)
CURSOR_READER(cursor_u32, uint32_t)
CURSOR_READER(cursor_u64, uint64_t)

static inline uint64_t cursor_leb128(struct cursor *cursor, bool is_signed)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint8_t byte = cursor_u8(cursor);

		value |= (uint64_t) (byte & 0x7f) << shift;
		if (byte & 0x80)
			continue;
		if (is_signed && (byte & 0x40) && shift + 7 < 64)
			value |= UINT64_MAX << (shift + 7);
		return value;
	}
	cursor_fail(cursor);
	return 0;
}

static inline uint64_t cursor_uleb(struct cursor *cursor)
{
	return cursor_leb128(cursor, false);
}

/* In two's complement, so that sums and products of hostile input wrap and stay defined. */
static inline uint64_t cursor_sleb(struct cursor *cursor)
{
	return cursor_leb128(cursor, true);
}

#endif
