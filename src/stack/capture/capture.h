/* SPDX-License-Identifier: MIT */
/* Turns a walk into an event's stack: from the application's first frame, to the depth asked for.
 */
#ifndef STACK_CAPTURE_CAPTURE_H
#define STACK_CAPTURE_CAPTURE_H

#include "common/format/context_name.h"
#include "common/system/system.h"
#include "stack/unwind/walk.h"

enum {
	/* Room for the tracer's frames, and for one more that shows whether the stack goes on. */
	CAPTURE_SLACK = 12,
	/* A walk of more frames than this keeps no log. */
	CAPTURE_LOGGED_FRAMES = STACK_DEFAULT_DEPTH + CAPTURE_SLACK,
};

struct stack {
	const uintptr_t *frames;
	unsigned first; /* the index of frames[0] in the walk */
	unsigned count;
	enum stack_end end;
	const struct walk *walk;
};

/* All zeroes is a new one. */
struct capturer {
	bool is_outermost; /* it interrupts no other capture */
	unsigned frames_before_fp;
	uintptr_t only_frame;
	struct scratch deep_addresses;
	struct signal_stack_pages signal_stack_pages;
	struct walk walk;
	uintptr_t addresses[CAPTURE_LOGGED_FRAMES + 1];
	uintptr_t slots[CAPTURE_LOGGED_FRAMES];
	/* Last, since code without frame pointers leaves most of these untouched. */
	struct walk_check checks[CAPTURE_LOGGED_FRAMES + WALK_SPARE_CHECKS];
};

/* Walks. ip is the probe's. The stack is valid until the capturer's next capture. */
void capture(struct capturer *capturer, const struct frame_state *start, uintptr_t ip,
	     const struct context_options *options, struct stack *ret);

/* If it is set, lttng_ust_callstack_code_changed tells it: the recorder has caches of its own. */
extern HIDDEN void (*code_change_watcher)(void);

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
