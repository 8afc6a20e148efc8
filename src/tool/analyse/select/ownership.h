/* SPDX-License-Identifier: MIT */
/* Decides from a call's stack whether the program made the call, or the tracer or a runtime did. */
#ifndef TOOL_ANALYSE_SELECT_OWNERSHIP_H
#define TOOL_ANALYSE_SELECT_OWNERSHIP_H

#include "tool/model/ledger.h"
#include "tool/model/stack_table.h"

enum {
	OWNED_BY_TRACER = 1 << 0, /* LTTng made the call, directly or through the C library */
	KEPT_BY_LIBC = 1 << 1,	  /* libc, the loader or a shared runtime keeps the block */
	/* libc holds the block until the thread is joined, and then keeps it for reuse. */
	IS_THREAD_TABLE = 1 << 2,
	UNDER_LOADER = 1 << 3,	  /* in a library's constructor or destructor */
	THROUGH_LIBRARY = 1 << 4, /* a shared library of the program's is on the stack */
	OWNER_IS_KNOWN = 1 << 7,  /* only in of_stacks */
};

struct ownership {
	struct stack_table *stacks;
	VECTOR(uint8_t) of_stacks;
	VECTOR(uint8_t) of_frames, of_inlined_frames;
};

void ownership_deinit(struct ownership *ownership);

unsigned ownership_find(struct ownership *ownership, uint32_t stack);

/* Returns the first three flags above. They depend only on the symbols of the innermost frames. */
static inline unsigned ownership_of(struct ownership *ownership, uint32_t stack)
{
	unsigned flags = *annotation_at(&ownership->of_stacks, stack);

	return likely(flags) ? flags & ~OWNER_IS_KNOWN : ownership_find(ownership, stack);
}

/* Returns UNDER_LOADER and THROUGH_LIBRARY, which depend on the whole stack. */
unsigned ownership_of_callers(const struct ownership *ownership, uint32_t stack);

/*
 * Whether a runtime, shared or statically linked, keeps these blocks until exit. This is slow,
 * since it names the whole stack.
 */
bool is_kept_by_runtime(struct ownership *ownership, uint32_t stack, struct holding held);

/* Whether a thread that was created at this stack belongs to a runtime or an allocator. */
bool is_runtimes_thread(const struct stack_table *stacks, uint32_t stack);

#endif
