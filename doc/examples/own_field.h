/* The tracepoint of own_field.c. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER example
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "own_field.h"

#if !defined(OWN_FIELD_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define OWN_FIELD_H

#include <lttng/tracepoint.h>
#include <stdint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(example, job_failed,
	LTTNG_UST_TP_ARGS(const uintptr_t *, addresses, size_t, count),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_sequence_hex(uintptr_t, queued_from, addresses, size_t, count)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
