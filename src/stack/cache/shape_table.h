/* SPDX-License-Identifier: MIT */
/*
 * The layout, the keys and the checksum of shapes, which the lookup and shape_store.c share. Read
 * shape.h first. The code uses these terms:
 *
 *   base     the stack address from which a shape's offsets count: see shape_base
 *   place    an offset from the base, in words
 *   hop      the distance, in words, from one return address on the stack to the next
 *   check    a stack word other than a return address that the walk read: see struct walk_check
 *   context  a hash of the query: see shape_context. It is not an LTTng context.
 *   key      a hash of the context and the innermost return addresses: see shape_key
 */
#ifndef STACK_CACHE_SHAPE_TABLE_H
#define STACK_CACHE_SHAPE_TABLE_H

#include "common/base/shortcuts.h"
#include "stack/cache/shape.h"
#include "stack/cache/shape_index.h"
#include "stack/unwind/readable.h"

enum {
	/*
	 * How many of the program's frames a key covers. Each one distinguishes more stacks, but
	 * costs as much as a step of a walk.
	 */
	SHAPE_KEY_FRAMES = 5,
	/* The frames between ours and the program's: lttng-ust's, the probe's and a wrapper's. */
	SHAPE_TRACER_FRAMES = 3,
	/*
	 * Padding after the ring. It holds the longest shape that even a corrupt outline can
	 * describe, starting at the last line.
	 */
	SHAPE_SPARE_LINES = 24,
	/*
	 * Whether a return address determines the hop to the next one. It does on x86-64. It does
	 * on 32-bit ARM too, where a function saves its return address at the top of its frame.
	 */
	SHAPE_KEYS_BY_HOPS = ARCH_RETURN_ADDRESS_ON_TOP || ARCH_HAS_SECOND_FP,
};

/* A shape's header. It is one 32-bit word, so that it can be read and written atomically. */
union shape_outline {
	uint32_t whole;
	struct {
		uint8_t frame_count;
		uint8_t check_count;
		uint16_t first_frame : 4;
		uint16_t module_count : 4;
		uint16_t is_complete : 1;
		uint16_t has_wide_hops : 1;
		uint16_t tag : 6; /* a few bits of the context, to reject a wrong guess early */
	};
};

/*
 * A shape in the ring. Most shapes fit in one cache line, which is what makes them fast. The body
 * holds, in this order:
 *
 *   - the hop from place 0 to the second frame's return address, and then the hop to each further
 *     return address. Hops take 1 byte each, or 2 with has_wide_hops. A final 0 is added if
 *     needed to make their number even.
 *   - the place of each check, in 2 bytes.
 *   - a struct shape_module for each module that can be unloaded.
 */
struct shape {
	uint64_t checksum;
	uint64_t value;
	/* Free for the owner's use: see id_is_noted. It is not checksummed. */
	uint32_t note;
	uint32_t outline;
	/* The line of a shape that once came next, or 0. It is not checksummed. */
	uint32_t successor;
	uint8_t body[];
};

struct shape_module {
	uint32_t place;		  /* of the module's innermost frame */
	uint64_t masked_identity; /* module_identity XOR shape_identity_mask */
} __attribute__((packed, may_alias));

/*
 * The ring of shapes, in the order in which their stacks were first seen. Stacks tend to recur in
 * about that order, so the next shape is often in the same page. Line 0 means "no shape".
 */
extern HIDDEN uint8_t shape_lines[SHAPE_LINES + SHAPE_SPARE_LINES][SHAPE_LINE];

/* Indexed by the low 16 bits of a return address: the hop that last followed it, or 0. */
extern HIDDEN uint16_t shape_hops[UINT16_MAX + 1];

/* Returns the lowest stack address that a walk from the query's start can read. */
static ALWAYS_INLINE uintptr_t shape_base(const struct shape_query *query)
{
	return ARCH_RETURN_ADDRESS_ON_TOP ? query->start.fp_slot : query->start.sp;
}

/*
 * Hashes everything other than the stack's contents that a shape depends on. The hash also covers
 * the stack's depth in bytes, which helps to distinguish stacks.
 */
static ALWAYS_INLINE uint64_t shape_context(const struct shape_query *query, uint64_t salt)
{
	const uint64_t depth = own_stack.top - shape_base(query);

	return hash_fold(query->ip ^ (uintptr_t) query->owner * HASH_KEY_0,
			 (query->start.raw_pc + (depth << 37)) ^ salt);
}

/*
 * The hop from the base to the program's first frame, over all the tracer's frames. Those frames
 * depend on the event (ip) and on the function that called the provider (raw_pc).
 */
static ALWAYS_INLINE uint16_t *shape_first_hop(const struct shape_query *query)
{
	return &shape_hops[(uint16_t) (query->ip ^ query->start.raw_pc)];
}

/*
 * Finds the innermost return addresses through shape_hops, and hashes them. The hops are not
 * verified, because a wrong key only makes the lookup miss.
 */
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

/*
 * Finds the innermost return addresses through the chain of frame pointers, and hashes them. The
 * chain is not verified either, except that it must stay within the stack.
 */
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
 * Returns the index key: a cheap hash of the innermost frames. On aarch64 a function can save its
 * return address anywhere in its frame, so hops do not work. But nearly all code there has frame
 * pointers.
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

/*
 * Returns the prediction for what follows the last shape in this context. The last shape alone
 * selects the cache line, so that line can be prefetched before the next context is known.
 */
static ALWAYS_INLINE uint32_t *shape_prediction_slot(struct shape_finder *finder, uint64_t context)
{
	return &finder->predictions[finder->prediction_index ^
				    context % (SHAPE_LINE / sizeof(uint32_t))];
}

/* Returns the value that predicts this line: the tag in the high bits, the line in the low bits. */
static ALWAYS_INLINE uint32_t shape_prediction_entry(const struct shape_finder *finder,
						     uint64_t context, unsigned line)
{
	return ((uint32_t) (context >> 32) + finder->last_line) << SHAPE_LINE_BITS | line;
}

/*
 * Makes this line the thread's last shape, and prefetches what the next lookup will need. Between
 * events, the program evicts most shapes from the processor's caches.
 */
static ALWAYS_INLINE void shape_move_on(struct shape_finder *finder, unsigned line)
{
	finder->repeats = (finder->repeats + 1) & -(unsigned) (line == finder->last_line);
	finder->last_line = line;
	finder->next_line = load_relaxed(&shape_at(line)->successor) % SHAPE_LINES;
	finder->prediction_index = line * HASH_KEY_0 / (UINT64_MAX / SHAPE_PREDICTIONS + 1);
	__builtin_prefetch(shape_at(finder->next_line));
	__builtin_prefetch(&finder->predictions[finder->prediction_index]);
}

/*
 * Call this after a wrong guess, with the line that was right. The thread's own prediction is
 * always updated. The successor is shared between threads, so it is written only if there was none,
 * or if the shape has just been stored.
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

/*
 * A checksum in progress. It is a sum of independent products, which the processor can compute in
 * parallel. key changes for each product.
 */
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

/* A check's value is an address in the stack, so it is hashed relative to the base. */
static ALWAYS_INLINE uint64_t checksum_of_check(size_t place, uintptr_t value, uintptr_t base)
{
	return hash_fold((value - base) ^ HASH_KEY_2, (place + 1) * HASH_KEY_1);
}

/*
 * A module's term leaves out its place, so that all shapes with the same modules have the same
 * terms for them. shape_matches can then compare the sum with that of the last match.
 */
static ALWAYS_INLINE uint64_t checksum_of_module(unsigned index, uint64_t identity)
{
	return hash_pair(identity, index);
}

/*
 * Protects a module's place, which its term does not cover. A corrupt place unmasks to a wrong
 * identity, and so gives a wrong checksum.
 */
static ALWAYS_INLINE uint64_t shape_identity_mask(uint64_t checksum, uint32_t place)
{
	return hash_pair(checksum, place);
}

#endif
