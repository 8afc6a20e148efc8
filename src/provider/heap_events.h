/* SPDX-License-Identifier: MIT */
/* The tracepoints behind lttng_ust_callstack_alloc and lttng_ust_callstack_free. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_heap
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "provider/heap_events.h"

#if !defined(PROVIDER_HEAP_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define PROVIDER_HEAP_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_heap, alloc,
	LTTNG_UST_TP_ARGS(const char *, heap, const void *, block, size_t, size, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(heap, heap)
		lttng_ust_field_integer(size_t, size, size)
		lttng_ust_field_integer_hex(uintptr_t, ptr, (uintptr_t) block)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_heap, free,
	LTTNG_UST_TP_ARGS(const char *, heap, const void *, block, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(heap, heap)
		lttng_ust_field_integer_hex(uintptr_t, ptr, (uintptr_t) block)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
