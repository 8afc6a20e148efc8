/* SPDX-License-Identifier: MIT */
/*
 * Stack ids, for the id form. An id is a 64-bit hash of a stack.
 *
 * The first time in each second that a channel records a stack, the event holds a "definition": the
 * id followed by the frames. Later events in that second hold only the id. The repetition lets a
 * reader resolve ids in a snapshot or a rotated chunk. This file tracks which ids each channel has
 * defined in the current second. doc/trace-format.md describes the format.
 */
#ifndef STACK_CAPTURE_IDS_H
#define STACK_CAPTURE_IDS_H

#include <time.h>

#include "common/base/shortcuts.h"
#include "stack/capture/capture.h"

/* This code uses only the address of a field, to identify a channel. */
struct ust_field;

/* One thread's state for writing definitions. Initialise it to zero. */
struct id_maker {
	uint64_t id;
	struct stack stack;
	uint64_t frames_hash; /* detects that a later capture has overwritten stack.frames */
	uint32_t *note;	      /* the note of the pending definition's shape, or NULL */
	struct scratch lenders;
};

/* Maps the memory that the first definition would otherwise map. */
void id_maker_map_memory(struct id_maker *maker);

enum {
	DEFINED_BUCKET_BITS = 15,
	DEFINED_WAYS = 4
};

/* A set-associative cache of the definitions in the trace. A miss only repeats a definition. */
extern uint64_t defined_ids[1 << DEFINED_BUCKET_BITS][DEFINED_WAYS];
extern HIDDEN uint32_t seconds_cut_short;

/*
 * time() costs one load in the vDSO. It is not monotonic, but if the clock is set, the only effect
 * is that stacks are defined again.
 */
static inline uint32_t current_second(void)
{
	return time(NULL) + load_relaxed(&seconds_cut_short);
}

/*
 * Starts a new second early, so that every id is defined again. Call this when a new part of the
 * trace begins, since that part may end before the real second does.
 */
static inline void ids_define_again(void)
{
	__atomic_fetch_add(&seconds_cut_short, 1, __ATOMIC_RELAXED);
}

/* Call before id_write_definition. */
static inline void id_prepare(struct id_maker *maker, const struct stack *stack, uint64_t id)
{
	maker->frames_hash = hash_words(stack->frames, stack->count, 0);
	/*
	 * Copy member by member. A wide load would stall on the narrow stores that have just filled
	 * the source.
	 */
	maker->stack.frames = stack->frames;
	maker->stack.count = stack->count;
	maker->stack.end = stack->end;
	maker->id = id;
}

/*
 * Whether the module has a frame in the recorded stack. Only such modules may affect the id. A walk
 * continues past the depth limit, by a distance that depends on who called the provider.
 */
static inline bool id_counts_module(const struct stack *stack, const struct walk_module *module)
{
	for (unsigned i = 0; i < stack->count; i++) {
		if (walk_module_holds(module, frame_instruction(stack->frames, i)))
			return true;
	}
	return false;
}

static inline uint64_t id_of(const struct stack *stack)
{
	uint64_t seed = stack->end;

	for (unsigned i = 0; i < stack->walk->module_count; i++) {
		if (id_counts_module(stack, &stack->walk->modules[i]))
			seed += stack->walk->modules[i].identity;
	}
	return hash_words(stack->frames, stack->count, seed);
}

/*
 * Returns the bucket of defined_ids for this field and id. *ret_entry is the value that means
 * "defined in this second". Its low byte is that of the second, so that old entries can be evicted
 * first.
 */
static inline uint64_t *defined_bucket(const struct ust_field *field, uint64_t id, uint32_t second,
				       uint64_t *ret_entry)
{
	uint64_t key = id + (uintptr_t) field * HASH_KEY_0;

	*ret_entry = (key + second * HASH_KEY_1) << 8 | (uint8_t) second;
	return defined_ids[key >> (64 - DEFINED_BUCKET_BITS)];
}

static inline void id_prefetch(const struct ust_field *field, uint64_t id)
{
	uint64_t entry;

	__builtin_prefetch(defined_bucket(field, id, 0, &entry));
}

static inline uint32_t id_note(const struct ust_field *field, uint64_t id, uint32_t second)
{
	return ((uint32_t) (id + (uintptr_t) field) + second) << 1 | 1;
}

static inline bool id_is_defined(const struct ust_field *field, uint64_t id, uint32_t second)
{
	uint64_t entry, *bucket = defined_bucket(field, id, second, &entry);
	bool is_defined = false;

#pragma GCC unroll 4
	for (int way = 0; way < DEFINED_WAYS; way++)
		is_defined |= load_acquire(&bucket[way]) == entry;
	return is_defined;
}

/*
 * Like id_is_defined, but first checks the note, unless that is NULL. A note is a 32-bit copy of
 * the result, kept in the stack's shape. The lookup has just read the shape's cache line, so the
 * note saves a cache miss in defined_ids. After a race, the note may belong to another stack or
 * field, but it is then most unlikely to match.
 */
static inline bool id_is_noted(uint32_t *note, const struct ust_field *field, uint64_t id,
			       uint32_t second)
{
	uint32_t mark = id_note(field, id, second);

	if (likely(USES(SHORTCUT_NOTES) && note && load_acquire(note) == mark))
		return true;
	if (!id_is_defined(field, id, second))
		return false;
	if (note)
		store_release(note, mark);
	return true;
}

/*
 * Writes the definition of the stack that was last passed to id_prepare. The output follows the
 * conventions of common/format/encode.h.
 */
char *id_write_definition(struct id_maker *maker, const struct ust_field *field, uint32_t second,
			  char *out);

/*
 * Call this only after space for the definition has been reserved in the ring buffer. Other events
 * omit the frames from then on.
 */
void id_mark_defined(struct id_maker *maker, const struct ust_field *field, uint64_t id,
		     uint32_t second);

#endif
