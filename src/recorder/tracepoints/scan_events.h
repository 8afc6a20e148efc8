/* SPDX-License-Identifier: MIT */
/* The tracepoints for the results of the reachability scan. See doc/trace-format.md. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_scan
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/scan_events.h"

#if !defined(RECORDER_TRACEPOINTS_SCAN_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_SCAN_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_scan, lost,
	LTTNG_UST_TP_ARGS(const uint64_t *, words, size_t, count, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_sequence_hex(uint64_t, blocks, words, uint16_t, count)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_scan, end,
	LTTNG_UST_TP_ARGS(const char *, failure, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(failure, failure)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_scan, fork,
	LTTNG_UST_TP_ARGS(uint64_t, id, uint64_t, origin, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer_hex(uint64_t, id, id)
		lttng_ust_field_integer_hex(uint64_t, origin, origin)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_scan, doubt,
	LTTNG_UST_TP_ARGS(const char *, allocator, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(allocator, allocator)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
