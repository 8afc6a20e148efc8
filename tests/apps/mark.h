/* The test programs' tracepoint: MARK(label, number) fires test:mark. */
#ifdef WITHOUT_LTTNG
#define MARK(label, number) ((void) (number))
#else

#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER test
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "mark.h"

#if !defined(TESTS_MARK_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TESTS_MARK_H

#include <lttng/tracepoint.h>

#include "provider/mark_site.h"

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(test, mark,
	LTTNG_UST_TP_ARGS(const char *, label, long, number),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(label, label)
		lttng_ust_field_integer(long, number, number)))
/* clang-format on */

#define MARK(label, number) AT_MARK_SITE(lttng_ust_tracepoint(test, mark, label, number))

#endif

#include <lttng/tracepoint-event.h>

#endif
