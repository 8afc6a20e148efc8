/* SPDX-License-Identifier: MIT */
/* The tracepoint for the allocator's own count of bytes in use. See doc/trace-format.md. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_allocator
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/allocator_events.h"

#if !defined(RECORDER_TRACEPOINTS_ALLOCATOR_EVENTS_H) || \
	defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_ALLOCATOR_EVENTS_H

#include <lttng/tracepoint.h>
#include <stdint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_allocator, total,
	LTTNG_UST_TP_ARGS(uint64_t, before, uint64_t, in_use, uint64_t, thread_cache, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, before, before)
		lttng_ust_field_integer(uint64_t, in_use, in_use)
		lttng_ust_field_integer(uint64_t, thread_cache, thread_cache)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
