/* Turns a walk into an event's stack: from the application's first frame, to the depth asked for.
 */
#ifndef PROVIDER_CAPTURE_H
#define PROVIDER_CAPTURE_H

#include "base/system.h"
#include "format/context_name.h"
#include "unwind/walk.h"

/* Room for the tracer's frames, and for one more that shows whether the stack goes on. */
enum {
	CAPTURE_SLACK = 12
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
	unsigned first_frame;
	bool has_only_ip;
	bool is_outermost; /* it interrupts no other capture, and gets the pages that recall takes
			    */
	unsigned frames_before_fp;
	struct scratch recalls;
	struct scratch deep_addresses;
	struct signal_stack_pages signal_stack_pages;
	struct walk plain_walk;
	uintptr_t addresses[STACK_DEFAULT_DEPTH + CAPTURE_SLACK];
};

/* For a capturer that was left in the middle of a capture. */
void capturer_forget(struct capturer *capturer);

/* ip is the probe's. The stack is valid until the capturer's next capture. */
void capture(struct capturer *capturer, const struct frame *start, uintptr_t ip,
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

#endif
