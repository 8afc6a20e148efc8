/* The events of LTTng's libc wrapper, with its fields, so that whatever reads those reads ours. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_libc
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "inproc/heap/libc_events.h"

#if !defined(INPROC_HEAP_LIBC_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define INPROC_HEAP_LIBC_EVENTS_H

#include <lttng/tracepoint.h>

#include "inproc/interpose/heap_event_fields.h"

/* clang-format off */
MALLOC_EVENT(lttng_ust_libc)
MEMALIGN_EVENT(lttng_ust_libc)
FREE_EVENT(lttng_ust_libc)

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_libc, calloc,
	LTTNG_UST_TP_ARGS(size_t, count, size_t, size, void *, block, void *, ip),
	LTTNG_UST_TP_FIELDS(SIZE_FIELD(nmemb, count) SIZE_FIELD(size, size) BLOCK_FIELD(ptr, block)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_libc, realloc,
	LTTNG_UST_TP_ARGS(void *, old, size_t, size, void *, block, void *, ip),
	LTTNG_UST_TP_FIELDS(BLOCK_FIELD(in_ptr, old) SIZE_FIELD(size, size) BLOCK_FIELD(ptr, block)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_libc, posix_memalign,
	LTTNG_UST_TP_ARGS(void *, block, size_t, alignment, size_t, size, int, error, void *, ip),
	LTTNG_UST_TP_FIELDS(BLOCK_FIELD(out_ptr, block) SIZE_FIELD(alignment, alignment)
		SIZE_FIELD(size, size) lttng_ust_field_integer(int, result, error)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
