/* SPDX-License-Identifier: MIT */
/* Tells, from its stack, whether a call is the program's own doing. */
#ifndef TOOL_ANALYSE_SELECT_OWNERSHIP_H
#define TOOL_ANALYSE_SELECT_OWNERSHIP_H

#include "tool/model/ledger.h"
#include "tool/model/stack_table.h"

enum {
	OWNED_BY_TRACER = 1 << 0, /* LTTng made the call, directly or through the C library */
	KEPT_BY_LIBC = 1 << 1,	  /* or by the loader, or by a runtime that is a library */
	IS_THREAD_TABLE = 1 << 2, /* libc holds it until the thread is joined, and then for reuse */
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

/* The first three flags, for which the symbols of the innermost frames are enough. */
static inline unsigned ownership_of(struct ownership *ownership, uint32_t stack)
{
	unsigned flags = *annotation_at(&ownership->of_stacks, stack);

	return likely(flags) ? flags & ~OWNER_IS_KNOWN : ownership_find(ownership, stack);
}

/* The other two flags. */
unsigned ownership_of_callers(const struct ownership *ownership, uint32_t stack);

/* Whether some runtime, shared or linked in, holds these until exit. Names the whole stack. */
bool is_kept_by_runtime(struct ownership *ownership, uint32_t stack, struct holding held);

/* Whether a thread that this stack created is one of a runtime's or an allocator's own. */
bool is_runtimes_thread(const struct stack_table *stacks, uint32_t stack);

#endif
