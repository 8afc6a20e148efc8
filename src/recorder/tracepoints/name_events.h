/* SPDX-License-Identifier: MIT */
/*
 * The tracepoint for a thread's new name. LTTng's procname context would not do: it keeps a
 * thread's first name, and adds 17 bytes to every event.
 */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_name
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/name_events.h"

#if !defined(RECORDER_TRACEPOINTS_NAME_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_NAME_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_name, thread,
	LTTNG_UST_TP_ARGS(int, tid, const char *, name, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, tid, tid)
		lttng_ust_field_string(name, name)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
