/* SPDX-License-Identifier: MIT */
/*
 * Small numbers for one process's stacks. The pool gets a stack's frames once, with its number, and
 * the modules that they are in.
 */
#ifndef RECORDER_POOL_STACK_NUMBERS_H
#define RECORDER_POOL_STACK_NUMBERS_H

#include "provider/thread_state.h"
#include "stack/arch/arch.h"
#include "stack/capture/told_modules.h"

extern HIDDEN struct stack_numbering {
	struct context_options options;
	uintptr_t owner; /* of the shapes that have this numbering's numbers; also the modules'
			    period */
} stack_numbering;

/* The numbers start over. The caller keeps other threads from recording meanwhile. */
void stack_numbers_begin(const struct context_options *options);

/* Describes the modules that cannot be unloaded. The first stack does it otherwise. */
void stack_numbers_tell_modules(void);

/* For a stack that has no shape, or one of whose modules the trace lacks. */
uint32_t stack_number_slowly(struct workspace *workspace, const struct shape_query *query,
			     bool is_recognized);

/*
 * The number of the stack whose first frame is the return address ip, or 0 if there is no memory.
 * start is the caller's own frame. A shape holds the number itself, since looking it up would miss
 * the processor's caches.
 */
static ALWAYS_INLINE uint32_t stack_number(struct frame_state start, uintptr_t ip)
{
	const struct shape_query query = { start, ip, (const void *) stack_numbering.owner };
	struct hold hold;
	struct workspace *workspace = workspace_acquire(&hold);
	const struct walk *walk;
	bool is_recognized;
	uint32_t number;

	if (unlikely(!workspace))
		return 0;
	is_recognized =
		stack_lookup_recognize(&workspace->lookup, &query, &stack_numbering.options);
	walk = workspace->lookup.stack.walk;
	if (likely(is_recognized &&
		   (!walk_has_transient_code(walk) ||
		    told_modules_are_as_last(walk, stack_numbering.owner, workspace->last_told))))
		number = workspace->lookup.value;
	else
		number = stack_number_slowly(workspace, &query, is_recognized);
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	workspace_release(workspace);
	return number;
}

#endif
