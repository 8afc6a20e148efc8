/* SPDX-License-Identifier: MIT */
/* The names of the packer's tracepoints, which record enables and the trace reader looks for. */
#ifndef PROTOCOL_EVENTS_PACKED_SOURCES_H
#define PROTOCOL_EVENTS_PACKED_SOURCES_H

/* record enables all events of this provider in the packer's channel. */
#define PACKED_PROVIDER "lttng_ust_callstack_packed"
#define PACKED_RECORDS PACKED_PROVIDER ":records"
#define PACKED_GAP PACKED_PROVIDER ":gap"
#define PACKED_FORMAT2_CALLS PACKED_PROVIDER ":calls" /* only in traces of format 2 */

/*
 * These tracepoints are never fired. record enables one for each kind of event that it records. The
 * trace's metadata then shows a reader what was recorded even if no such event occurred, as it does
 * for ordinary events.
 */
/* SOURCE_OF_CALLS also covers the creation and release of threads. */
#define PACKED_SOURCE_PROVIDER "lttng_ust_callstack_packs"
#define SOURCE_OF_CALLS PACKED_SOURCE_PROVIDER ":calls"
#define SOURCE_OF_SAMPLES PACKED_SOURCE_PROVIDER ":samples"
#define SOURCE_OF_MAPPINGS PACKED_SOURCE_PROVIDER ":mappings"
#define SOURCE_OF_CPU PACKED_SOURCE_PROVIDER ":cpu"
#define SOURCE_OF_WAITS PACKED_SOURCE_PROVIDER ":waits"
#define SOURCE_OF_FAULTS PACKED_SOURCE_PROVIDER ":faults"
#define SOURCE_OF_REALTIME PACKED_SOURCE_PROVIDER ":realtime"
#define SOURCE_OF_SCAN PACKED_SOURCE_PROVIDER ":scan"
#define SOURCE_OF_DESCRIPTORS PACKED_SOURCE_PROVIDER ":descriptors"
#define SOURCE_OF_PAGE_LISTS PACKED_SOURCE_PROVIDER ":page_lists"

#endif
