/* SPDX-License-Identifier: MIT */
/* An event's stack and its id, by the cheapest way that is open. */
#ifndef STACK_CAPTURE_STACK_LOOKUP_H
#define STACK_CAPTURE_STACK_LOOKUP_H

#include "stack/cache/last_walk.h"
#include "stack/cache/shape_find.h"
#include "stack/capture/capture.h"

enum {
	/* After so many events with one stack, a walk pays for itself by way of last_walk.h. */
	LOOKUP_LONG_RUN = 64,
};

/* One thread's last lookup, and its means of making the next. All zeroes is a new one. */
struct stack_lookup {
	const void *repeating_owner; /* set while one owner gets one stack again and again */
	uintptr_t repeating_ip;
	uint64_t value; /* what the stack was kept with */
	uint32_t *note; /* see id_is_noted, or NULL */
	struct stack stack;
	uint64_t checksum; /* the same only for the same owner and stack, or 0 */
	struct shape_finder shapes;
	struct capturer capturer;
};

/* For a lookup that was left in the middle, or that passes to another thread. */
void stack_lookup_forget(struct stack_lookup *lookup);

/* For a stack that was not recognized: walks, and gives the lookup its frames. */
void stack_lookup_capture(struct stack_lookup *lookup, const struct shape_query *query,
			  const struct context_options *options);

/* Then gives it a value, and lets it be recognized next time if it can have a shape. */
void stack_lookup_store(struct stack_lookup *lookup, const struct shape_query *query,
			const struct context_options *options, uint64_t value);

/* Both, with the id for a value if that is the form. */
void stack_lookup_walk(struct stack_lookup *lookup, const struct shape_query *query,
		       const struct context_options *options);

/* An owner must always come with the same options. */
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
