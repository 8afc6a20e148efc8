#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER app
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "report/loop_events.h"

#if !defined(TESTS_LOOP_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TESTS_LOOP_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_ENUM(app, color, LTTNG_UST_TP_ENUM_VALUES(
	lttng_ust_field_enum_value("red", 1)))

LTTNG_UST_TRACEPOINT_EVENT(app, loop_start, LTTNG_UST_TP_ARGS(int, turn),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, turn, turn)))

LTTNG_UST_TRACEPOINT_EVENT(app, loop_end, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())

LTTNG_UST_TRACEPOINT_EVENT(app, values, LTTNG_UST_TP_ARGS(const char *, text, const short *, list),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(long, negative, -5)
		lttng_ust_field_integer_hex(int, hex, -1)
		lttng_ust_field_float(double, real, 0.1)
		lttng_ust_field_float(float, endless, __builtin_inff())
		lttng_ust_field_string(text, text)
		lttng_ust_field_enum(app, color, int, color, 1)
		lttng_ust_field_sequence(short, list, list, unsigned, 2)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
