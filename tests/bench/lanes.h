/* SPDX-License-Identifier: MIT */
/* Identical tracepoints, so that one process can take turns on channels with different contexts. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lanes.h"

#if !defined(BENCH_LANES_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCH_LANES_H

#include <lttng/tracepoint.h>

/* clang-format off */
#define EACH_LANE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)

LTTNG_UST_TRACEPOINT_EVENT_CLASS(bench, lane,
	LTTNG_UST_TP_ARGS(long, size, long, block),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(long, size, size)
		lttng_ust_field_integer(long, block, block)))

#define DECLARE_LANE(number) \
	LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(bench, lane, bench, lane##number, \
		LTTNG_UST_TP_ARGS(long, size, long, block))
EACH_LANE(DECLARE_LANE)
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
