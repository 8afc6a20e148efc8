/* An event's stack and its id, by the cheapest way that is open. */
#ifndef INPROC_CAPTURE_STACK_LOOKUP_H
#define INPROC_CAPTURE_STACK_LOOKUP_H

#include "inproc/cache/last_walk.h"
#include "inproc/cache/shape_find.h"
#include "inproc/capture/capture.h"

enum {
	/* After so many events with one stack, a walk pays for itself by way of last_walk.h. */
	LOOKUP_LONG_RUN = 64,
};

/* One thread's last lookup, and its means of making the next. All zeroes is a new one. */
struct stack_lookup {
	const void *repeating_owner; /* set while one owner gets one stack again and again */
	uintptr_t repeating_ip;
	uint64_t value;	 /* what the stack was kept with */
	uint32_t *note;	 /* see id_is_noted, or NULL */
	bool has_frames; /* or else stack has only its walk's modules, barrier_sp and last_sp */
	struct stack stack;
	uint64_t checksum; /* the same only for the same owner and stack, or 0; comes with frames */
	struct shape_finder shapes;
	struct capturer capturer;
};

/* For a lookup that was left in the middle, or that passes to another thread. */
void stack_lookup_forget(struct stack_lookup *lookup);

/* For a stack that was not recognized: walks, and gives the lookup its frames. */
void stack_lookup_capture(struct stack_lookup *lookup, const struct shape_query *query,
			  const struct context_options *options);

/* Then gives it a value, and lets it be recognized next time if it can have a shape. */
void stack_lookup_keep(struct stack_lookup *lookup, const struct shape_query *query,
		       const struct context_options *options, uint64_t value);

/* Both, with the id for a value if that is the form. */
void stack_lookup_walk(struct stack_lookup *lookup, const struct shape_query *query,
		       const struct context_options *options);

/* For a stack that was recognized, under the same query. If it fails, the stack must be walked. */
bool stack_lookup_add_frames(struct stack_lookup *lookup, const struct shape_query *query,
			     const struct context_options *options);

static ALWAYS_INLINE void stack_lookup_take_frames(struct stack_lookup *lookup, unsigned depth)
{
	struct stack *stack = &lookup->stack;

	lookup->checksum = lookup->shapes.checksum;
	stack->first = lookup->shapes.first_frame;
	stack->frames = lookup->capturer.addresses + stack->first;
	stack->end = stack_window(&lookup->shapes.walk, stack->first, depth, &stack->count);
}

/* An owner must always come with the same options. */
static ALWAYS_INLINE bool stack_lookup_recognize(struct stack_lookup *lookup,
						 const struct shape_query *query,
						 const struct context_options *options,
						 bool wants_frames)
{
	struct shape_finder *shapes = &lookup->shapes;

	wants_frames |= !USES(SHORTCUT_ID_ALONE);
	if (NATIVE_WALKER && lookup->repeating_owner) {
		if (lookup->repeating_owner == query->owner && lookup->repeating_ip == query->ip &&
		    last_walk_still_holds(&lookup->capturer.walk, query->start.pc_slot,
					  &shapes->modules))
			return true;
		lookup->repeating_owner = NULL;
	}
	if (wants_frames)
		shapes->walk.addresses = lookup->capturer.addresses;
	if (unlikely(!NATIVE_WALKER || !USES(SHORTCUT_SHAPES) ||
		     options->unwinder != CONTEXT_UNWINDER_AUTO ||
		     (USES(SHORTCUT_LAST_WALK) && shapes->repeats >= LOOKUP_LONG_RUN) ||
		     !shape_find(shapes, query, wants_frames)))
		return false;
	lookup->value = shapes->value;
	lookup->note = shape_note(shapes);
	lookup->stack.walk = &shapes->walk;
	lookup->has_frames = wants_frames;
	if (wants_frames)
		stack_lookup_take_frames(lookup, options->depth);
	return true;
}

static ALWAYS_INLINE void stack_lookup_find(struct stack_lookup *lookup,
					    const struct shape_query *query,
					    const struct context_options *options,
					    bool wants_frames)
{
	if (unlikely(!stack_lookup_recognize(lookup, query, options, wants_frames)))
		stack_lookup_walk(lookup, query, options);
}

#endif
