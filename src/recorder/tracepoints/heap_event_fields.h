/* SPDX-License-Identifier: MIT */
/* The heap events that lttng_ust_libc and lttng_ust_callstack_libc have in common. */
#ifndef RECORDER_TRACEPOINTS_HEAP_EVENT_FIELDS_H
#define RECORDER_TRACEPOINTS_HEAP_EVENT_FIELDS_H

#define SIZE_FIELD(name, value) lttng_ust_field_integer(size_t, name, value)
#define BLOCK_FIELD(name, value) lttng_ust_field_integer_hex(void *, name, value)

/* clang-format off */
#define MALLOC_EVENT(provider) \
	LTTNG_UST_TRACEPOINT_EVENT(provider, malloc, \
		LTTNG_UST_TP_ARGS(size_t, size, void *, ptr, void *, ip), \
		LTTNG_UST_TP_FIELDS(SIZE_FIELD(size, size) BLOCK_FIELD(ptr, ptr) \
			lttng_ust_field_unused(ip)))

#define MEMALIGN_EVENT(provider) \
	LTTNG_UST_TRACEPOINT_EVENT(provider, memalign, \
		LTTNG_UST_TP_ARGS(size_t, alignment, size_t, size, void *, ptr, void *, ip), \
		LTTNG_UST_TP_FIELDS(SIZE_FIELD(alignment, alignment) SIZE_FIELD(size, size) \
			BLOCK_FIELD(ptr, ptr) lttng_ust_field_unused(ip)))

#define FREE_EVENT(provider) \
	LTTNG_UST_TRACEPOINT_EVENT(provider, free, \
		LTTNG_UST_TP_ARGS(void *, ptr, void *, ip), \
		LTTNG_UST_TP_FIELDS(BLOCK_FIELD(ptr, ptr) lttng_ust_field_unused(ip)))
/* clang-format on */

#endif
