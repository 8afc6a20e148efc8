/* SPDX-License-Identifier: MIT */
/*
 * A cursor reads binary data with bounds checks. A read past the end sets "failed", and every later
 * read returns zero. A parser can therefore make many reads and check "failed" once.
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
	if (size) /* an empty cursor may hold NULL, and NULL + 0 is undefined in C */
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

/*
 * Returns the signed value as unsigned, in two's complement. Arithmetic on values from malformed
 * input then wraps around, where signed overflow would be undefined.
 */
static inline uint64_t cursor_sleb(struct cursor *cursor)
{
	return cursor_leb128(cursor, true);
}

#endif
