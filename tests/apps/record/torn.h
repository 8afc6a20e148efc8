#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER torn
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "record/torn.h"

#if !defined(TESTS_TORN_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TESTS_TORN_H

#include <lttng/tracepoint.h>

/* The bytes are first read after room for the event has been reserved. */
/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(torn, copy,
	LTTNG_UST_TP_ARGS(const char *, bytes),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_array_text(char, bytes, bytes, 8)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
