/* Turns a walk into an event's stack: from the application's first frame, to the depth asked for.
 */
#ifndef INPROC_CAPTURE_CAPTURE_H
#define INPROC_CAPTURE_CAPTURE_H

#include <sys/param.h>

#include "common/format/context_name.h"
#include "inproc/cache/last_walk.h"
#include "inproc/cache/shape.h"
#include "inproc/support/system.h"

enum {
	/* Room for the tracer's frames, and for one more that shows whether the stack goes on. */
	CAPTURE_SLACK = 12,
	/* After this many events with one stack, checking the last walk beats checking a checksum.
	 */
	CAPTURE_LONG_RUN = 16,
};

struct stack {
	const uintptr_t *frames;
	unsigned first; /* the index of frames[0] in the walk */
	unsigned count;
	enum stack_end end;
	const struct walk *walk;
	uint64_t serial; /* of one capturer's stacks, those with the same serial and depth are the
			    same */
};

/* All zeroes is a new one. */
struct capturer {
	uint64_t serial;
	const struct walk *trimmed_walk;
	uintptr_t trimmed_ip;
	uint64_t trimmed_checksum;
	unsigned first_frame;
	unsigned repeats; /* of the last stack, up to CAPTURE_LONG_RUN */
	bool has_only_ip;
	bool is_outermost; /* it interrupts no other capture, and gets the pages for the last walk
			    */
	unsigned frames_before_fp;
	struct scratch last_walks;
	struct scratch deep_addresses;
	struct signal_stack_pages signal_stack_pages;
	struct walk plain_walk;
	struct shape_finder shapes;
	uintptr_t addresses[SHAPE_ROOM];
};

static inline bool capture_is_in_long_run(const struct capturer *capturer)
{
	return capturer->repeats >= CAPTURE_LONG_RUN;
}

/* For a capturer that was left in the middle of a capture. */
void capturer_forget(struct capturer *capturer);

/* ip is the probe's. The stack is valid until the capturer's next capture. */
void capture(struct capturer *capturer, const struct frame_state *start, uintptr_t ip,
	     const struct context_options *options, struct stack *ret);

/* How the part of a walk that is depth frames from first ends, and in *ret_count how long it is. */
static inline enum stack_end stack_window(const struct walk *walk, unsigned first, unsigned depth,
					  unsigned *ret_count)
{
	unsigned available = walk->count > first ? walk->count - first : 0;

	*ret_count = available < depth ? available : depth;
	if (available > depth)
		return walk->first_guess + 1 < first + depth ? STACK_UNSURE : STACK_CUT;
	if (walk->end == WALK_LOST || walk->first_guess != WALK_NEVER || available == 0)
		return STACK_UNSURE;
	return walk->end == WALK_COMPLETE ? STACK_COMPLETE : STACK_CUT;
}

/* As capture, for a stack that capture_keep has seen. Its value is then in capturer->shapes. */
static ALWAYS_INLINE bool capture_by_shape(struct capturer *capturer,
					   const struct shape_query *query,
					   const struct context_options *options, struct stack *ret)
{
	struct shape_finder *shapes = &capturer->shapes;

	shapes->walk.addresses = capturer->addresses;
	if (!SHAPES_ARE_KEPT || options->unwinder != CONTEXT_UNWINDER_AUTO ||
	    capture_is_in_long_run(capturer) || !shape_find(shapes, query))
		return false;
	capturer->serial += shapes->checksum != capturer->trimmed_checksum;
	capturer->repeats = (capturer->repeats + 1) &
			    -(unsigned) (shapes->checksum == capturer->trimmed_checksum);
	capturer->trimmed_checksum = shapes->checksum;
	capturer->trimmed_walk = NULL;
	ret->walk = &shapes->walk;
	ret->serial = capturer->serial;
	ret->first = shapes->first_frame;
	ret->frames = capturer->addresses + ret->first;
	ret->end = stack_window(ret->walk, ret->first, options->depth, &ret->count);
	return true;
}

/* Whether capture would give again the stack that it has just given twice, for one field. */
static ALWAYS_INLINE bool capture_repeats(const struct capturer *capturer,
					  const struct shape_query *query)
{
	return NATIVE_WALKER && capture_is_in_long_run(capturer) &&
	       query->ip == capturer->trimmed_ip &&
	       last_walk_still_holds(capturer->trimmed_walk, query->start);
}

/* Keeps the shape of what capture has just given, if it can have one. */
static inline uint32_t *capture_keep(struct capturer *capturer, const struct shape_query *query,
				     const struct context_options *options,
				     const struct stack *stack, uint64_t value)
{
	if (!SHAPES_ARE_KEPT || !stack->walk->frames)
		return NULL;
	return shape_keep(&capturer->shapes, query, stack->walk,
			  MIN(stack->first + 1, CAPTURE_SLACK) + options->depth, stack->first,
			  value);
}

#endif
