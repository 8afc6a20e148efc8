/* SPDX-License-Identifier: MIT */
/* The tracepoints for sampled heap blocks. doc/trace-format.md describes the fields. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_sample
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/sample_events.h"

#if !defined(RECORDER_TRACEPOINTS_SAMPLE_EVENTS_H) || \
	defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_SAMPLE_EVENTS_H

#include <lttng/tracepoint.h>

#include "recorder/hooks/heap/sample_set.h"
#include "recorder/tracepoints/heap_event_fields.h"
#include "recorder/tracepoints/sample_stacks.h"

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_sample, alloc,
	LTTNG_UST_TP_ARGS(size_t, size, void *, block, uint32_t, interval, void *, ip),
	LTTNG_UST_TP_FIELDS(SIZE_FIELD(size, size) BLOCK_FIELD(ptr, block)
		lttng_ust_field_integer(uint32_t, interval, interval) lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_sample, free,
	LTTNG_UST_TP_ARGS(void *, block, uint8_t, is_temporary, void *, ip),
	LTTNG_UST_TP_FIELDS(BLOCK_FIELD(ptr, block)
		lttng_ust_field_integer(uint8_t, is_temporary, is_temporary)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_sample, restate_begin,
	LTTNG_UST_TP_ARGS(uint32_t, interval, uint8_t, is_late, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint32_t, interval, interval)
		lttng_ust_field_integer(uint8_t, is_late, is_late) lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_sample, restate_end,
	LTTNG_UST_TP_ARGS(uint64_t, count, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint64_t, count, count)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_sample, live,
	LTTNG_UST_TP_ARGS(void *, block, const struct sample *, sample,
			  const struct stored_stack *, stack, uint64_t, age, void *, ip),
	LTTNG_UST_TP_FIELDS(SIZE_FIELD(size, sample->size) BLOCK_FIELD(ptr, block)
		lttng_ust_field_integer(uint32_t, interval, sample->interval)
		lttng_ust_field_integer(uint64_t, age, age)
		lttng_ust_field_integer(int32_t, tid, sample->tid)
		KEPT_STACK_FIELDS(stack)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_sample, module,
	LTTNG_UST_TP_ARGS(const struct copied_module *, kept, void *, ip),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer_hex(uint64_t, start, kept->loaded.start)
		lttng_ust_field_integer(uint64_t, size, kept->loaded.end - kept->loaded.start)
		lttng_ust_field_integer_hex(uint64_t, bias, kept->loaded.bias)
		lttng_ust_field_string(path, kept->loaded.path)
		lttng_ust_field_sequence_hex(uint8_t, build_id, kept->build_id, uint32_t,
					     kept->build_id_size)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
