/* SPDX-License-Identifier: MIT */
/* The tracepoints for mmap, munmap and mremap. doc/trace-format.md describes the fields. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_mmap
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/mapping_events.h"

#if !defined(RECORDER_TRACEPOINTS_MAPPING_EVENTS_H) || \
	defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_MAPPING_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_mmap, mmap,
	LTTNG_UST_TP_ARGS(void *, addr, size_t, length, int, prot, int, flags, int, fd,
		void *, ptr, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer_hex(void *, addr, addr)
		lttng_ust_field_integer(size_t, length, length)
		lttng_ust_field_integer_hex(int, prot, prot)
		lttng_ust_field_integer_hex(int, flags, flags)
		lttng_ust_field_integer(int, fd, fd)
		lttng_ust_field_integer_hex(void *, ptr, ptr)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_mmap, munmap,
	LTTNG_UST_TP_ARGS(void *, addr, size_t, length, int, result, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer_hex(void *, addr, addr)
		lttng_ust_field_integer(size_t, length, length)
		lttng_ust_field_integer(int, result, result)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_mmap, mremap,
	LTTNG_UST_TP_ARGS(void *, old_addr, size_t, old_length, size_t, new_length, int, flags,
		void *, ptr, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer_hex(void *, old_addr, old_addr)
		lttng_ust_field_integer(size_t, old_length, old_length)
		lttng_ust_field_integer(size_t, new_length, new_length)
		lttng_ust_field_integer_hex(int, flags, flags)
		lttng_ust_field_integer_hex(void *, ptr, ptr)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_mmap, account,
	LTTNG_UST_TP_ARGS(uint64_t, growth, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint64_t, growth, growth)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
