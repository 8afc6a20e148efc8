/* SPDX-License-Identifier: MIT */
/*
 * The tracepoints for allocator calls that LTTng's libc wrapper cannot see, such as aligned_alloc.
 * They have the same event names and fields as the wrapper's, under another provider.
 */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_libc
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/supplement_events.h"

#if !defined(RECORDER_TRACEPOINTS_SUPPLEMENT_EVENTS_H) || \
	defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_SUPPLEMENT_EVENTS_H

#include <lttng/tracepoint.h>

#include "recorder/tracepoints/heap_event_fields.h"

MALLOC_EVENT(lttng_ust_callstack_libc)
MEMALIGN_EVENT(lttng_ust_callstack_libc)
FREE_EVENT(lttng_ust_callstack_libc)

#endif

#include <lttng/tracepoint-event.h>
