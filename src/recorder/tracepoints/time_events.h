/* SPDX-License-Identifier: MIT */
/* The tracepoints for CPU samples and waits. doc/trace-format.md describes the fields. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_time
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/time_events.h"

#if !defined(RECORDER_TRACEPOINTS_TIME_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_TIME_EVENTS_H

#include <lttng/tracepoint.h>
#include <stdint.h>

#include "recorder/tracepoints/sample_stacks.h"

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, settings,
	LTTNG_UST_TP_ARGS(uint32_t, frequency, uint64_t, min_wait, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint32_t, frequency, frequency)
		lttng_ust_field_integer(uint64_t, min_wait, min_wait)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, sample,
	LTTNG_UST_TP_ARGS(uint64_t, weight, uint8_t, source, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, weight, weight)
		lttng_ust_field_integer(uint8_t, source, source)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, unsampled,
	LTTNG_UST_TP_ARGS(uint64_t, weight, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, weight, weight)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, wait,
	LTTNG_UST_TP_ARGS(const char *, call, uintptr_t, object, uint64_t, duration, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(call, call)
		lttng_ust_field_integer_hex(uintptr_t, object, object)
		lttng_ust_field_integer(uint64_t, duration, duration)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, release,
	LTTNG_UST_TP_ARGS(uintptr_t, object, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer_hex(uintptr_t, object, object)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, wait_begin,
	LTTNG_UST_TP_ARGS(const char *, call, uintptr_t, object, uint64_t, age, int32_t, tid,
			  const struct stored_stack *, stack, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(call, call)
		lttng_ust_field_integer_hex(uintptr_t, object, object)
		lttng_ust_field_integer(uint64_t, age, age)
		lttng_ust_field_integer(int32_t, tid, tid)
		KEPT_STACK_FIELDS(stack)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, account,
	LTTNG_UST_TP_ARGS(int32_t, tid, uint64_t, asleep, uint64_t, period, uint8_t, flags, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int32_t, tid, tid)
		lttng_ust_field_integer(uint64_t, asleep, asleep)
		lttng_ust_field_integer(uint64_t, period, period)
		lttng_ust_field_integer(uint8_t, flags, flags)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_time, probe,
	LTTNG_UST_TP_ARGS(uint32_t, place, uint32_t, phase, uint32_t, tick, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer_hex(uint32_t, place, place)
		lttng_ust_field_integer(uint32_t, phase, phase)
		lttng_ust_field_integer(uint32_t, tick, tick)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
