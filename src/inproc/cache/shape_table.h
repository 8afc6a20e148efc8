/* How shapes are laid out, checksummed and looked for. Private to the files that find and keep
 * them. */
#ifndef INPROC_CACHE_SHAPE_TABLE_H
#define INPROC_CACHE_SHAPE_TABLE_H

#include "inproc/cache/shape.h"
#include "inproc/cache/shape_index.h"
#include "inproc/unwind/readable.h"

enum {
	/* Each costs a step of a walk, and tells more stacks apart. */
	SHAPE_KEY_FRAMES = 5,
	SHAPE_LINE = 64,
	/* Room for the longest shape that any outline can claim, from the last line. */
	SHAPE_SPARE_LINES = 24,
};

union shape_outline {
	uint32_t whole;
	struct {
		uint8_t frame_count;
		uint8_t check_count;
		uint16_t first_frame : 4;
		uint16_t module_count : 4;
		uint16_t is_complete : 1;
		uint16_t has_wide_hops : 1;
		uint16_t tag : 6; /* a few bits of the context */
	};
};

/*
 * Distances are in words. Most shapes fit in one cache line, which is what makes them fast. The
 * body has, in turn:
 *
 *   - the hop to each return address after the first, in 1 or 2 bytes, and a 0 to make pairs;
 *   - the place of each check, in 2 bytes;
 *   - for each module that can be unloaded, a shape_module.
 */
struct shape {
	uint64_t checksum;
	uint64_t value;
	uint32_t note;
	uint32_t outline;
	uint32_t successor; /* the line of a shape that once came next, or 0. Not checksummed. */
	uint8_t body[];
};

struct shape_module {
	uint16_t first_frame;
	uint16_t identity[4];
};

/*
 * A ring, in the order in which stacks were first seen. That is close to the order in which they
 * come again, so the next shape is often in the same page. Line 0 stands for none.
 */
extern uint8_t shape_lines[SHAPE_LINES + SHAPE_SPARE_LINES][SHAPE_LINE];

/* By an address's low bits, the hop that last followed it, or 0. */
extern uint8_t shape_hops[UINT16_MAX + 1];

/* The lowest word that a walk can read, and the one from which places count. */
static ALWAYS_INLINE uintptr_t shape_base(const struct shape_query *query)
{
	return query->start->fp_slot;
}

/* All that a shape depends on besides the words in the stack. */
static ALWAYS_INLINE uint64_t shape_context(const struct shape_query *query, uint64_t salt)
{
	return hash_pair(query->ip, (uintptr_t) query->owner ^ salt) +
	       hash_pair(query->start->raw_pc, own_stack.top - shape_base(query));
}

/* The hop over all the tracer's frames, which depend on the event and on who called us. */
static ALWAYS_INLINE uint8_t *shape_first_hop(const struct shape_query *query)
{
	return &shape_hops[(uint16_t) (query->ip ^ query->start->raw_pc)];
}

/* Trusts the hops blindly: a wrong one only leads to a wrong guess. */
static ALWAYS_INLINE uint64_t shape_key(const struct shape_query *query, uint64_t context)
{
	const uintptr_t top = own_stack.top;
	uintptr_t slot = query->start->pc_slot;
	size_t hop = (size_t) load_relaxed(shape_first_hop(query)) * 2;
	uint64_t key = context;

#pragma GCC unroll 8
	for (int i = 0; i < SHAPE_KEY_FRAMES; i++) {
		slot += hop * WORD;
		if (unlikely(slot >= top))
			break;
		hop = load_relaxed(&shape_hops[stack_low_bits(slot)]);
		key = (key + stack_word(slot)) * HASH_KEY_0;
	}
	return key;
}

static ALWAYS_INLINE struct shape *shape_at(size_t line)
{
	return (struct shape *) shape_lines[line];
}

static ALWAYS_INLINE unsigned shape_tag(uint64_t context)
{
	return context >> 58;
}

static ALWAYS_INLINE union shape_outline shape_outline_at(size_t line)
{
	return (union shape_outline){ load_relaxed(&shape_at(line)->outline) };
}

/* Its top bits pick a habit, and those below them tag it. */
static ALWAYS_INLINE uint64_t shape_occasion(const struct shape_finder *finder, uint64_t context)
{
	return context + finder->last_line * HASH_KEY_0;
}

static ALWAYS_INLINE uint32_t *shape_habit(struct shape_finder *finder, uint64_t occasion)
{
	return &finder->habits[occasion / (UINT64_MAX / SHAPE_HABITS + 1)];
}

static ALWAYS_INLINE uint32_t shape_habit_for(uint64_t occasion, unsigned line)
{
	return (uint32_t) (occasion >> 32) << SHAPE_LINE_BITS | line;
}

/* The program will have emptied the processor's caches of most shapes that it needs. */
static ALWAYS_INLINE void shape_move_on(struct shape_finder *finder, unsigned line)
{
	finder->last_line = line;
	finder->next_line = load_relaxed(&shape_at(line)->successor) % SHAPE_LINES;
	__builtin_prefetch(shape_at(finder->next_line));
}

/* After a wrong guess. Threads share a successor, so it is seldom changed; habits are our own. */
static ALWAYS_INLINE void shape_learn_order(struct shape_finder *finder, uint64_t context,
					    unsigned line, bool is_new)
{
	const uint64_t occasion = shape_occasion(finder, context);

	*shape_habit(finder, occasion) = shape_habit_for(occasion, line);
	if (line != finder->last_line && (is_new || !finder->next_line))
		store_relaxed(&shape_at(finder->last_line)->successor, line);
}

/* The checksum is the sum of the terms below. None waits for another. */
static ALWAYS_INLINE uint64_t checksum_of_head(uint64_t context, union shape_outline outline,
					       uint64_t value)
{
	return hash_pair(context + outline.whole * HASH_KEY_3, value);
}

static ALWAYS_INLINE uint64_t checksum_of_frames(size_t place, uintptr_t address, size_t next_place,
						 uintptr_t next_address)
{
	return hash_fold(address ^ place * HASH_KEY_0, next_address ^ next_place * HASH_KEY_3);
}

/* A check's value is an address in the stack, and so moves with the base. */
static ALWAYS_INLINE uint64_t checksum_of_check(size_t place, uintptr_t value, uintptr_t base)
{
	return hash_fold((value - base) ^ HASH_KEY_2, (place + 1) * HASH_KEY_1);
}

static ALWAYS_INLINE uint64_t checksum_of_module(unsigned index, unsigned frame, uint64_t identity)
{
	return hash_pair(identity, index << 16 | frame);
}

#endif
