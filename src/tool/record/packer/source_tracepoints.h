/* SPDX-License-Identifier: MIT */
/* The events of packed_sources.h, which are declared and never fired. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_ust_callstack_packs
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "tool/record/packer/source_tracepoints.h"

#if !defined(TOOL_RECORD_PACKER_SOURCE_TRACEPOINTS_H) || \
	defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TOOL_RECORD_PACKER_SOURCE_TRACEPOINTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
#define SOURCE_TRACEPOINT(name) \
	LTTNG_UST_TRACEPOINT_EVENT(lttng_ust_callstack_packs, name, LTTNG_UST_TP_ARGS(), \
		LTTNG_UST_TP_FIELDS())

SOURCE_TRACEPOINT(calls)
SOURCE_TRACEPOINT(samples)
SOURCE_TRACEPOINT(mappings)
SOURCE_TRACEPOINT(cpu)
SOURCE_TRACEPOINT(waits)
SOURCE_TRACEPOINT(faults)
SOURCE_TRACEPOINT(realtime)
SOURCE_TRACEPOINT(scan)
SOURCE_TRACEPOINT(descriptors)
SOURCE_TRACEPOINT(page_lists)
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
