/* SPDX-License-Identifier: MIT */
/* The provider's module events, as doc/trace-format.md describes them. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "provider/module_tracepoints.h"

#if !defined(PROVIDER_MODULE_TRACEPOINTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define PROVIDER_MODULE_TRACEPOINTS_H

#include <lttng/tracepoint.h>

#include "stack/modules/loaded_module.h"

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack, process,
	LTTNG_UST_TP_ARGS(uint64_t, image, int32_t, parent_pid, uint32_t, format,
			  uint64_t, instance, uint32_t, page_size, uint8_t, is_late, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer_hex(uint64_t, image, image)
		lttng_ust_field_integer(int32_t, parent_pid, parent_pid)
		lttng_ust_field_integer(uint32_t, format, format)
		lttng_ust_field_integer_hex(uint64_t, instance, instance)
		lttng_ust_field_integer(uint32_t, page_size, page_size)
		lttng_ust_field_integer(uint8_t, is_late, is_late)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack, end,
	LTTNG_UST_TP_ARGS(uint8_t, by_exec, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint8_t, by_exec, by_exec)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack, module,
	LTTNG_UST_TP_ARGS(const struct loaded_module *, loaded, const char *, path,
			  const struct cursor *, build_id, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer_hex(uint64_t, start, loaded->start)
		lttng_ust_field_integer(uint64_t, size, loaded->end - loaded->start)
		lttng_ust_field_integer_hex(uint64_t, bias, loaded->bias)
		lttng_ust_field_string(path, path)
		lttng_ust_field_sequence_hex(uint8_t, build_id, build_id->next,
					     uint32_t, cursor_left(build_id))
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
