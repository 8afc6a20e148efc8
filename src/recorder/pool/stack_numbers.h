/* SPDX-License-Identifier: MIT */
/*
 * Gives each distinct stack of a process a small number, which records carry in place of the
 * frames. The first time that a stack is seen, its frames and its number are written to the pool,
 * along with the modules that the frames are in.
 */
#ifndef RECORDER_POOL_STACK_NUMBERS_H
#define RECORDER_POOL_STACK_NUMBERS_H

#include "provider/thread_state.h"
#include "stack/arch/arch.h"
#include "stack/capture/told_modules.h"

extern HIDDEN struct stack_numbering {
	struct context_options options;
	/*
	 * Changes whenever the numbers restart. It is the owner in shape queries, so that shapes
	 * with old numbers no longer match. It is also the period for told_modules.h.
	 */
	uintptr_t owner;
} stack_numbering;

/* Restarts the numbers. The caller must keep other threads from recording meanwhile. */
void stack_numbers_begin(const struct context_options *options);

/* Maps the memory that the calling thread's first stack would otherwise map. */
void stack_numbers_prepare_thread(void);

/* Emits the modules that cannot be unloaded. Without this call, the first stack emits them. */
void stack_numbers_tell_modules(void);

/* The slow path, for a stack that is not in the shape cache or has a module not yet emitted. */
uint32_t stack_number_slowly(struct workspace *workspace, const struct shape_query *query,
			     bool is_recognized);

/*
 * Returns the number of the stack whose first frame is the return address ip, or 0 if there is no
 * memory. start is the caller's own frame. The shape cache stores the number itself, because a
 * second lookup would miss the CPU's caches.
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
