/* SPDX-License-Identifier: MIT */
/* The public functions that report a custom allocator's blocks. */
#include <lttng/ust-callstack.h>

#include "common/base/compiler.h"
#include "provider/heap_events.h"

/*
 * We export pointers to the tracepoints' states, not the tracepoints themselves. A copy relocation
 * in the program would move an exported tracepoint out of this library.
 */
EXPORT const volatile int *const lttng_ust_callstack_alloc_state =
	&lttng_ust_tracepoint_lttng_ust_callstack_heap___alloc.state;
EXPORT const volatile int *const lttng_ust_callstack_free_state =
	&lttng_ust_tracepoint_lttng_ust_callstack_heap___free.state;

EXPORT void lttng_ust_callstack_emit_alloc(const char *heap, const void *block, size_t size)
{
	lttng_ust_tracepoint(lttng_ust_callstack_heap, alloc, heap, block, size,
			     __builtin_return_address(0));
}

EXPORT void lttng_ust_callstack_emit_free(const char *heap, const void *block)
{
	lttng_ust_tracepoint(lttng_ust_callstack_heap, free, heap, block,
			     __builtin_return_address(0));
}
