/* SPDX-License-Identifier: MIT */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER service
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "../bench/service_events.h"

#if !defined(BENCH_SERVICE_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCH_SERVICE_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
#define SERVICE_EVENT(name, fields) LTTNG_UST_TRACEPOINT_EVENT(service, name, \
	LTTNG_UST_TP_ARGS(long, id, long, number), \
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(long, id, id) fields))

SERVICE_EVENT(route, lttng_ust_field_integer(long, route, number)
		     lttng_ust_field_string(path, number % 2 ? "/odd" : "/even"))
SERVICE_EVENT(request_start, lttng_ust_field_integer(long, route, number))
SERVICE_EVENT(request_end, lttng_ust_field_integer(long, size, number))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
