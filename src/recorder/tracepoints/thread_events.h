/* SPDX-License-Identifier: MIT */
/* The tracepoints for joinable threads, which hold memory until they are joined or detached. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_thread
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/thread_events.h"

#if !defined(RECORDER_TRACEPOINTS_THREAD_EVENTS_H) || \
	defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_THREAD_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT_CLASS(lttng_ust_callstack_thread, of_handle,
	LTTNG_UST_TP_ARGS(unsigned long, handle, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer_hex(unsigned long, handle, handle)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(lttng_ust_callstack_thread, of_handle,
	lttng_ust_callstack_thread, create, LTTNG_UST_TP_ARGS(unsigned long, handle, void *, ip))

LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(lttng_ust_callstack_thread, of_handle,
	lttng_ust_callstack_thread, release, LTTNG_UST_TP_ARGS(unsigned long, handle, void *, ip))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
