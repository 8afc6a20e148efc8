/* SPDX-License-Identifier: MIT */
/* How shapes are laid out, checksummed and guessed, for the files that find and keep them. */
#ifndef STACK_CACHE_SHAPE_TABLE_H
#define STACK_CACHE_SHAPE_TABLE_H

#include "common/base/shortcuts.h"
#include "stack/cache/shape.h"
#include "stack/cache/shape_index.h"
#include "stack/unwind/readable.h"

enum {
	/* Each costs a step of a walk, and tells more stacks apart. */
	SHAPE_KEY_FRAMES = 5,
	/* Between ours and the program's: LTTng's, the probe's and an interposer's. */
	SHAPE_TRACER_FRAMES = 3,
	/* Room for the longest shape that any outline can claim, from the last line. */
	SHAPE_SPARE_LINES = 24,
	/* On 32-bit ARM a function saves its return address where a call would have pushed it. */
	SHAPE_KEYS_BY_HOPS = ARCH_RETURN_ADDRESS_ON_TOP || ARCH_HAS_SECOND_FP,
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
 * A place is a distance in words from shape_base. Most shapes fit in one cache line, which is what
 * makes them fast. The body has, in turn:
 *
 *   - the hop from place 0 to the second frame's return address and from each to the next, in 1 or
 *     2 bytes, and a 0 to make pairs;
 *   - the place of each check, in 2 bytes;
 *   - for each module that can be unloaded, a shape_module.
 */
struct shape {
	uint64_t checksum;
	uint64_t value;
	uint32_t note; /* the owner's to use. Not checksummed. */
	uint32_t outline;
	uint32_t successor; /* the line of a shape that once came next, or 0. Not checksummed. */
	uint8_t body[];
};

struct shape_module {
	uint32_t place; /* of its innermost frame */
	uint64_t masked_identity;
} __attribute__((packed, may_alias));

/*
 * A ring, in the order in which stacks were first seen. That is close to the order in which they
 * come again, so the next shape is often in the same page. Line 0 stands for none.
 */
extern HIDDEN uint8_t shape_lines[SHAPE_LINES + SHAPE_SPARE_LINES][SHAPE_LINE];

/* By an address's low bits, the hop that last followed it, or 0. */
extern HIDDEN uint16_t shape_hops[UINT16_MAX + 1];

/* No walk reads below this word. */
static ALWAYS_INLINE uintptr_t shape_base(const struct shape_query *query)
{
	return ARCH_RETURN_ADDRESS_ON_TOP ? query->start.fp_slot : query->start.sp;
}

/* All that a shape depends on besides the words in the stack, and the depth to tell more apart. */
static ALWAYS_INLINE uint64_t shape_context(const struct shape_query *query, uint64_t salt)
{
	const uint64_t depth = own_stack.top - shape_base(query);

	return hash_fold(query->ip ^ (uintptr_t) query->owner * HASH_KEY_0,
			 (query->start.raw_pc + (depth << 37)) ^ salt);
}

/* The hop over all the tracer's frames, which depend on the event and on who called us. */
static ALWAYS_INLINE uint16_t *shape_first_hop(const struct shape_query *query)
{
	return &shape_hops[(uint16_t) (query->ip ^ query->start.raw_pc)];
}

/* Trusts the hops blindly: a wrong one only leads to a wrong guess. */
static ALWAYS_INLINE uint64_t shape_key_by_hops(const struct shape_query *query, uint64_t context)
{
	const uintptr_t top = own_stack.top;
	uintptr_t slot = shape_base(query);
	size_t hop = load_relaxed(shape_first_hop(query));
	uint64_t key = context;

#pragma GCC unroll 8
	for (int i = 0; i < SHAPE_KEY_FRAMES; i++) {
		slot += hop * WORD;
		if (unlikely(slot >= top))
			break;
		hop = load_relaxed(&shape_hops[stack_low_bits(slot) & ~ARCH_HAS_MODES]);
		key = (key + stack_word(slot)) * HASH_KEY_0;
	}
	return key;
}

/* As blindly. */
static ALWAYS_INLINE uint64_t shape_key_by_frame_pointers(const struct shape_query *query,
							  uint64_t context)
{
	const uintptr_t base = shape_base(query), size = own_stack.top - base,
			mask = arch_address_mask();
	uintptr_t record = stack_word(query->start.fp_slot);
	uint64_t key = context;

#pragma GCC unroll 8
	for (int i = 0; i < SHAPE_TRACER_FRAMES + SHAPE_KEY_FRAMES; i++) {
		if (unlikely(record % WORD || record - base >= size - WORD))
			break;
		key = (key + (stack_word(record + WORD) & mask)) * HASH_KEY_0;
		record = stack_word(record);
	}
	return key;
}

/*
 * Of the innermost frames. Where each function saves its own return address, an address does not
 * say how far it is to the next; but there nearly all code keeps frame pointers.
 */
static ALWAYS_INLINE uint64_t shape_key(const struct shape_query *query, uint64_t context)
{
	return SHAPE_KEYS_BY_HOPS ? shape_key_by_hops(query, context)
				  : shape_key_by_frame_pointers(query, context);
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

/* The last shape picks a cache line of predictions, which can so be fetched before the context is
 * known.
 */
static ALWAYS_INLINE uint32_t *shape_prediction_slot(struct shape_finder *finder, uint64_t context)
{
	return &finder->predictions[finder->prediction_index ^
				    context % (SHAPE_LINE / sizeof(uint32_t))];
}

static ALWAYS_INLINE uint32_t shape_prediction_entry(const struct shape_finder *finder,
						     uint64_t context, unsigned line)
{
	return ((uint32_t) (context >> 32) + finder->last_line) << SHAPE_LINE_BITS | line;
}

/* The program will have emptied the processor's caches of most shapes that it needs. */
static ALWAYS_INLINE void shape_move_on(struct shape_finder *finder, unsigned line)
{
	finder->repeats = (finder->repeats + 1) & -(unsigned) (line == finder->last_line);
	finder->last_line = line;
	finder->next_line = load_relaxed(&shape_at(line)->successor) % SHAPE_LINES;
	finder->prediction_index = line * HASH_KEY_0 / (UINT64_MAX / SHAPE_PREDICTIONS + 1);
	__builtin_prefetch(shape_at(finder->next_line));
	__builtin_prefetch(&finder->predictions[finder->prediction_index]);
}

/* After a wrong guess. Threads share a successor, so it is seldom changed; predictions are our own.
 */
static ALWAYS_INLINE void shape_learn_order(struct shape_finder *finder, uint64_t context,
					    unsigned line, bool is_new)
{
	if (USES(SHORTCUT_PREDICTIONS))
		*shape_prediction_slot(finder, context) =
			shape_prediction_entry(finder, context, line);
	if (USES(SHORTCUT_SUCCESSORS) && line != finder->last_line &&
	    (is_new || !finder->next_line))
		store_relaxed(&shape_at(finder->last_line)->successor, line);
}

/* A sum of products, of which none waits for another. Each has a key of its own. */
struct shape_checksum {
	uint64_t sum;
	uint64_t key;
};

static ALWAYS_INLINE struct shape_checksum
checksum_start(uint64_t context, union shape_outline outline, uint64_t value)
{
	const uint64_t key = context + outline.whole;

	return (struct shape_checksum){ hash_fold(key, value ^ HASH_KEY_2), key };
}

static ALWAYS_INLINE void checksum_add_frames(struct shape_checksum *checksum, size_t place,
					      uintptr_t address, size_t next_place,
					      uintptr_t next_address)
{
	checksum->key = (checksum->key << 23 | checksum->key >> 41) + next_place;
	checksum->sum += hash_fold((checksum->key + place) ^ address, checksum->key + next_address);
}

/* A check's value is an address in the stack, and so moves with the base. */
static ALWAYS_INLINE uint64_t checksum_of_check(size_t place, uintptr_t value, uintptr_t base)
{
	return hash_fold((value - base) ^ HASH_KEY_2, (place + 1) * HASH_KEY_1);
}

/* Without its place, so that all shapes through the same modules have the same terms for them. */
static ALWAYS_INLINE uint64_t checksum_of_module(unsigned index, uint64_t identity)
{
	return hash_pair(identity, index);
}

/* A place that is not this shape's own gives a wrong identity, and so a wrong checksum. */
static ALWAYS_INLINE uint64_t shape_identity_mask(uint64_t checksum, uint32_t place)
{
	return hash_pair(checksum, place);
}

#endif
