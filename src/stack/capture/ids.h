/* SPDX-License-Identifier: MIT */
/* Stack ids, and which of them each channel has defined in the current second. */
#ifndef STACK_CAPTURE_IDS_H
#define STACK_CAPTURE_IDS_H

#include <time.h>

#include "common/base/shortcuts.h"
#include "stack/capture/capture.h"

/* Here only its address matters: it stands for a channel. */
struct ust_field;

/* One thread's means of making ids and definitions. All zeroes is a new one. */
struct id_maker {
	uint64_t id;
	struct stack stack;
	uint64_t frames_hash; /* shows whether a later capture has changed them */
	uint32_t *note;	      /* of the last definition that was promised */
	struct scratch lenders;
};

enum {
	DEFINED_BUCKET_BITS = 15,
	DEFINED_WAYS = 4
};

extern uint64_t defined_ids[1 << DEFINED_BUCKET_BITS][DEFINED_WAYS];
extern HIDDEN uint32_t seconds_cut_short;

/* time is one load in the vDSO. If the clock is set, stacks are only defined again. */
static inline uint32_t current_second(void)
{
	return time(NULL) + load_relaxed(&seconds_cut_short);
}

/* For a new part of the trace, which may end before the second does. */
static inline void ids_define_again(void)
{
	__atomic_fetch_add(&seconds_cut_short, 1, __ATOMIC_RELAXED);
}

/* Call before id_write_definition. */
static inline void id_prepare(struct id_maker *maker, const struct stack *stack, uint64_t id)
{
	maker->frames_hash = hash_words(stack->frames, stack->count, 0);
	/* Field by field: a wide load would wait for the narrow stores that have just filled it. */
	maker->stack.frames = stack->frames;
	maker->stack.count = stack->count;
	maker->stack.end = stack->end;
	maker->id = id;
}

/* Walks from different callers of ours reach differently far beyond a stack that is cut. */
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

/* The entry that says that a field has defined an id. Its low byte shows its age. */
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
 * The same, by way of a note in a cache line that is at hand, if there is one. A note that a race
 * has left to another stack or field is most unlikely to fit it.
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

/* Writes the definition of the stack that id_prepare was last given, as encode.h writes words. */
char *id_write_definition(struct id_maker *maker, const struct ust_field *field, uint32_t second,
			  char *out);

/* Call only once the definition has its place in the trace. */
void id_mark_defined(struct id_maker *maker, const struct ust_field *field, uint64_t id,
		     uint32_t second);

#endif
