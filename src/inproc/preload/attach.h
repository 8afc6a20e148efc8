/* Joins and leaves recordings while the process runs, at record's call. */
#ifndef INPROC_PRELOAD_ATTACH_H
#define INPROC_PRELOAD_ATTACH_H

#include "common/recording/attach_order.h"

#include <stdbool.h>

/* What the start has hooked. More cannot be hooked later, while other threads load libraries. */
extern struct installed_hooks {
	bool has_heap, has_mappings;
	bool owns_registration; /* lttng-ust has no thread */
} installed_hooks;

/* The thread is outside the allocator, the loader and the tracer, and has its signals blocked. */
void lttng_ust_callstack_private_attach(struct attach_order *order);

#endif
