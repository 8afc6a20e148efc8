/* SPDX-License-Identifier: MIT */
/* Heap operations that LTTng's libc wrapper cannot see, under its names and with its fields. */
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
