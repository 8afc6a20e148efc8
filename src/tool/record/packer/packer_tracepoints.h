/* SPDX-License-Identifier: MIT */
/* The packer's events, as doc/trace-format.md describes them. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_packed
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "tool/record/packer/packer_tracepoints.h"

#if !defined(TOOL_RECORD_PACKER_PACKER_TRACEPOINTS_H) || \
	defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TOOL_RECORD_PACKER_PACKER_TRACEPOINTS_H

#include <lttng/tracepoint.h>

#include "tool/record/packer/batch_writer.h"

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_packed, records,
	LTTNG_UST_TP_ARGS(const struct packed_event *, packed),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint64_t, time, packed->time)
		lttng_ust_field_integer(uint64_t, sequence, packed->sequence)
		lttng_ust_field_integer_hex(uint64_t, checksum, packed->checksum)
		lttng_ust_field_integer(uint8_t, flags, packed->flags)
		lttng_ust_field_sequence_hex(uint8_t, bytes, packed->bytes, uint32_t, packed->size)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_packed, gap,
	LTTNG_UST_TP_ARGS(uint8_t, is_whole_process, const char *, cause, const char *, cure),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint8_t, is_whole_process, is_whole_process)
		lttng_ust_field_string(cause, cause)
		lttng_ust_field_string(cure, cure)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
