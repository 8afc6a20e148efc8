/* Tells, from its stack, whether a call is the program's own doing. */
#ifndef TOOL_ANALYSIS_OWNERSHIP_H
#define TOOL_ANALYSIS_OWNERSHIP_H

#include "tool/model/stack_table.h"

enum {
	OWNED_BY_TRACER = 1 << 0, /* LTTng made the call, directly or through the C library */
	KEPT_BY_RUNTIME = 1 << 1, /* the loader, libc or libstdc++ holds the block until exit */
	UNDER_LOADER = 1 << 2,	  /* in a library's constructor or destructor */
	THROUGH_LIBRARY = 1 << 3, /* a shared library of the program's is on the stack */
};

struct ownership {
	struct stack_table *stacks;
	VECTOR(uint8_t) of_stacks;
	VECTOR(uint8_t) of_frames;
};

void ownership_deinit(struct ownership *ownership);

/* The OWNED_BY_TRACER and KEPT_BY_RUNTIME flags, for which the innermost frames are enough. */
unsigned ownership_of(struct ownership *ownership, uint32_t stack);

/* The other two flags. */
unsigned ownership_of_callers(const struct ownership *ownership, uint32_t stack);

#endif
