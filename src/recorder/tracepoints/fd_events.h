/* SPDX-License-Identifier: MIT */
/* The tracepoints for the file descriptor events of record --fds. See doc/trace-format.md. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_fd
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "recorder/tracepoints/fd_events.h"

#if !defined(RECORDER_TRACEPOINTS_FD_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define RECORDER_TRACEPOINTS_FD_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_fd, open,
	LTTNG_UST_TP_ARGS(unsigned, fd, const char *, path, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(unsigned, fd, fd)
		lttng_ust_field_string(path, path)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_fd, close,
	LTTNG_UST_TP_ARGS(unsigned, fd, unsigned, error, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(unsigned, fd, fd)
		lttng_ust_field_integer(unsigned, error, error)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_fd, found,
	LTTNG_UST_TP_ARGS(unsigned, fd, uint8_t, state, const char *, path, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(unsigned, fd, fd)
		lttng_ust_field_integer(uint8_t, state, state)
		lttng_ust_field_string(path, path)
		lttng_ust_field_unused(ip)))

LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_fd, checked,
	LTTNG_UST_TP_ARGS(uint8_t, is_end, uint8_t, is_whole, void *, ip),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint8_t, is_end, is_end)
		lttng_ust_field_integer(uint8_t, is_whole, is_whole)
		lttng_ust_field_unused(ip)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
