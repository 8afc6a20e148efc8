/* SPDX-License-Identifier: MIT */
/* The heap events that lttng_ust_libc and lttng_ust_callstack_libc have in common. */
#ifndef RECORDER_TRACEPOINTS_HEAP_EVENT_FIELDS_H
#define RECORDER_TRACEPOINTS_HEAP_EVENT_FIELDS_H

#include "protocol/events/heap_call.h"

#define SIZE_FIELD(name, value) lttng_ust_field_integer(size_t, name, value)
#define BLOCK_FIELD(name, value) lttng_ust_field_integer_hex(void *, name, value)

#define TRACED_SIZE(name) SIZE_FIELD(name, name)
#define TRACED_COUNT TRACED_SIZE
#define TRACED_ALIGNMENT TRACED_SIZE
#define TRACED_BLOCK(name) BLOCK_FIELD(name, name)
#define TRACED_OLD_BLOCK TRACED_BLOCK
#define TRACED_ERROR(name) lttng_ust_field_integer(int, name, name)
#define TRACED(name, meaning) TRACED_##meaning(name)
#define HEAP_EVENT_FIELDS(FIELDS) LTTNG_UST_TP_FIELDS(FIELDS(TRACED) lttng_ust_field_unused(ip))

/* clang-format off */
#define MALLOC_EVENT(provider) \
	LTTNG_UST_TRACEPOINT_EVENT(provider, malloc, \
		LTTNG_UST_TP_ARGS(size_t, size, void *, ptr, void *, ip), \
		HEAP_EVENT_FIELDS(MALLOC_FIELDS))

#define MEMALIGN_EVENT(provider) \
	LTTNG_UST_TRACEPOINT_EVENT(provider, memalign, \
		LTTNG_UST_TP_ARGS(size_t, alignment, size_t, size, void *, ptr, void *, ip), \
		HEAP_EVENT_FIELDS(MEMALIGN_FIELDS))

#define FREE_EVENT(provider) \
	LTTNG_UST_TRACEPOINT_EVENT(provider, free, \
		LTTNG_UST_TP_ARGS(void *, ptr, void *, ip), \
		HEAP_EVENT_FIELDS(FREE_FIELDS))
/* clang-format on */

#endif
