/* The packer's events, as doc/trace-format.md describes them. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_packed
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "inproc/packer/packed_events.h"

#if !defined(INPROC_PACKER_PACKED_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define INPROC_PACKER_PACKED_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_packed, calls,
	LTTNG_UST_TP_ARGS(const uint8_t *, bytes, uint32_t, size),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_sequence_hex(uint8_t, bytes, bytes, uint32_t, size)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_packed, gap,
	LTTNG_UST_TP_ARGS(uint8_t, is_whole_process, const char *, cause, const char *, cure),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint8_t, is_whole_process, is_whole_process)
		lttng_ust_field_string(cause, cause)
		lttng_ust_field_string(cure, cure)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
