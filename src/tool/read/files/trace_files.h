/* SPDX-License-Identifier: MIT */
/* Constants of a trace's files, which record and the readers share. */
#ifndef TOOL_READ_FILES_TRACE_FILES_H
#define TOOL_READ_FILES_TRACE_FILES_H

#include <stdint.h>

/* The first word of a stream's packet, of a metadata packet and of an index. */
#define STREAM_MAGIC UINT32_C(0xc1fc1fc1)
#define METADATA_MAGIC UINT32_C(0x75d11d57)
#define INDEX_MAGIC UINT32_C(0xc1f1dcc1)

/* LTTng's mode for a trace's files. What we add is no more readable. */
#define TRACE_FILE_MODE 0660

/*
 * Three names in a trace that report --format ctf has written. The stream that declares the event
 * repeats the samples and waits as function calls, for Trace Compass alone, so our readers skip it.
 */
#define EXPORT_FLAME_CHART_EVENT "lttng_callstack:flame_chart"
#define EXPORT_STACK_CONTEXT "named_stack"
#define EXPORT_END_ENTRY "recording_end_ns" /* in the environment */

#endif
