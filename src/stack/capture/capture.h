/* SPDX-License-Identifier: MIT */
/*
 * Captures an event's stack. This runs the selected unwinder, drops the tracer's own frames, and
 * limits the rest to the requested depth. stack_lookup.h puts caches in front of it.
 */
#ifndef STACK_CAPTURE_CAPTURE_H
#define STACK_CAPTURE_CAPTURE_H

#include "common/format/context_name.h"
#include "common/system/system.h"
#include "stack/unwind/walk.h"

enum {
	/* Room for the tracer's frames, and for one more that shows whether the stack goes on. */
	CAPTURE_SLACK = 12,
	/* A walk of more frames than this has no log (see walk.h), and so cannot be cached. */
	CAPTURE_LOGGED_FRAMES = STACK_DEFAULT_DEPTH + CAPTURE_SLACK,
};

/* The part of a walk that an event records. */
struct stack {
	const uintptr_t *frames;
	unsigned first; /* the index of frames[0] in the walk */
	unsigned count;
	enum stack_end end;
	const struct walk *walk;
};

/* The memory that a capture works in. Initialise it to zero. */
struct capturer {
	bool is_outermost; /* belongs to the thread's first workspace, so it may call libunwind */
	/* How many of the tracer's frames the last walk by frame pointers found. */
	unsigned frames_before_fp;
	uintptr_t only_frame;
	struct scratch deep_addresses;
	struct signal_stack_pages signal_stack_pages;
	struct walk walk;
	uintptr_t addresses[CAPTURE_LOGGED_FRAMES + 1];
	uintptr_t slots[CAPTURE_LOGGED_FRAMES];
	/*
	 * This is last because walks through code without frame pointers leave most of it
	 * untouched.
	 */
	struct walk_check checks[CAPTURE_LOGGED_FRAMES + WALK_SPARE_CHECKS];
};

/*
 * Walks the stack from start. ip is the call site that the tracepoint's probe passed to lttng-ust.
 * The result is valid until the capturer's next capture.
 */
void capture(struct capturer *capturer, const struct frame_state *start, uintptr_t ip,
	     const struct context_options *options, struct stack *ret);

/*
 * An optional callback that lttng_ust_callstack_code_changed calls. The recorder has its own caches
 * to invalidate.
 */
extern HIDDEN void (*code_change_watcher)(void);

/*
 * Selects at most depth frames of a walk, starting at index first. Stores their number in
 * *ret_count, and returns how that part of the stack ends.
 */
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
