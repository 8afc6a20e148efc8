/* SPDX-License-Identifier: MIT */
/*
 * The tracepoints of LTTng's libc wrapper, with the same fields, so that any reader of those events
 * can read ours. The arguments have the wrapper's names too. If the wrapper is loaded, its probes
 * serve our tracepoints, and lttng-ust connects the two only if the signatures are the same text.
 */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_libc
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/libc_events.h"

#if !defined(RECORDER_TRACEPOINTS_LIBC_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_LIBC_EVENTS_H

#include <lttng/tracepoint.h>

#include "recorder/tracepoints/heap_event_fields.h"

/* clang-format off */
MALLOC_EVENT(lttng_ust_libc)
MEMALIGN_EVENT(lttng_ust_libc)
FREE_EVENT(lttng_ust_libc)

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_libc, calloc,
	LTTNG_UST_TP_ARGS(size_t, nmemb, size_t, size, void *, ptr, void *, ip),
	HEAP_EVENT_FIELDS(CALLOC_FIELDS))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_libc, realloc,
	LTTNG_UST_TP_ARGS(void *, in_ptr, size_t, size, void *, ptr, void *, ip),
	HEAP_EVENT_FIELDS(REALLOC_FIELDS))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_libc, posix_memalign,
	LTTNG_UST_TP_ARGS(void *, out_ptr, size_t, alignment, size_t, size, int, result, void *, ip),
	HEAP_EVENT_FIELDS(POSIX_MEMALIGN_FIELDS))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
