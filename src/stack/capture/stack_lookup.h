/* SPDX-License-Identifier: MIT */
/*
 * Gets an event's stack and id by the cheapest method that works:
 *
 *   1. If the same stack keeps repeating, compare it with the last walk (cache/last_walk.h).
 *   2. Look it up in the shape cache (cache/shape.h).
 *   3. Walk it (capture.h), and store it in the shape cache.
 */
#ifndef STACK_CAPTURE_STACK_LOOKUP_H
#define STACK_CAPTURE_STACK_LOOKUP_H

#include "stack/cache/last_walk.h"
#include "stack/cache/shape_find.h"
#include "stack/capture/capture.h"

enum {
	/*
	 * After this many consecutive events with the same stack, we walk the stack once more, so
	 * that the faster comparison of last_walk.h can take over.
	 */
	LOOKUP_LONG_RUN = 64,
};

/* One thread's caches, and the result of its last lookup. Initialise it to zero. */
struct stack_lookup {
	const void *repeating_owner; /* not NULL while last_walk.h is in use */
	uintptr_t repeating_ip;
	uint64_t value; /* the value that was cached with the stack, such as its id */
	uint32_t *note; /* see id_is_noted, or NULL */
	struct stack stack;
	uint64_t checksum; /* equal only for the same owner and stack; 0 if unknown */
	struct shape_finder shapes;
	struct capturer capturer;
};

/*
 * Invalidates the per-thread caches. Call this if a lookup was abandoned halfway, or before another
 * thread takes the structure over.
 */
void stack_lookup_forget(struct stack_lookup *lookup);

/* Walks a stack that was not recognized, and sets lookup->stack. */
void stack_lookup_capture(struct stack_lookup *lookup, const struct shape_query *query,
			  const struct context_options *options);

/*
 * Call this after stack_lookup_capture. Sets lookup->value, and stores the stack with that value in
 * the shape cache if possible.
 */
void stack_lookup_store(struct stack_lookup *lookup, const struct shape_query *query,
			const struct context_options *options, uint64_t value);

/* Calls the two functions above. The value is the stack's id for the id form, and otherwise 0. */
void stack_lookup_walk(struct stack_lookup *lookup, const struct shape_query *query,
		       const struct context_options *options);

/*
 * Looks the stack up in the caches, without walking. Returns false on a miss. The caches are keyed
 * by query->owner, so each owner must always be passed with the same options.
 */
static ALWAYS_INLINE bool stack_lookup_recognize(struct stack_lookup *lookup,
						 const struct shape_query *query,
						 const struct context_options *options)
{
	struct shape_finder *shapes = &lookup->shapes;
	struct stack *stack = &lookup->stack;

	if (NATIVE_WALKER && lookup->repeating_owner) {
		if (lookup->repeating_owner == query->owner && lookup->repeating_ip == query->ip &&
		    last_walk_still_holds(&lookup->capturer.walk, query->start.pc_slot,
					  &shapes->modules))
			return true;
		lookup->repeating_owner = NULL;
	}
	shapes->walk.addresses = lookup->capturer.addresses;
	if (unlikely(!NATIVE_WALKER || !USES(SHORTCUT_SHAPES) ||
		     options->unwinder != CONTEXT_UNWINDER_AUTO ||
		     (USES(SHORTCUT_LAST_WALK) && shapes->repeats >= LOOKUP_LONG_RUN) ||
		     !shape_find(shapes, query)))
		return false;
	lookup->value = shapes->value;
	lookup->note = shape_note(shapes);
	lookup->checksum = shapes->checksum;
	stack->walk = &shapes->walk;
	stack->first = shapes->first_frame;
	stack->frames = lookup->capturer.addresses + stack->first;
	stack->end = stack_window(stack->walk, stack->first, options->depth, &stack->count);
	return true;
}

static ALWAYS_INLINE void stack_lookup_find(struct stack_lookup *lookup,
					    const struct shape_query *query,
					    const struct context_options *options)
{
	if (unlikely(!stack_lookup_recognize(lookup, query, options)))
		stack_lookup_walk(lookup, query, options);
}

#endif
