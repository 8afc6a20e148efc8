/* SPDX-License-Identifier: MIT */
/*
 * Readers learn from a trace's metadata what was recorded, even if it never happened. Trace Compass
 * starts its memory analysis only if all six of LTTng's libc events are declared. But sink.ctf.fs
 * declares only the events that occur. So one event of each such class goes to a last stream, whose
 * file the export deletes.
 */
#ifndef TOOL_SHOW_EXPORT_DECLARATIONS_H
#define TOOL_SHOW_EXPORT_DECLARATIONS_H

#include "tool/show/export/export_stream.h"

#define DECLARING_STREAM "declarations"
#define LIBC_PROVIDER "lttng_ust_libc:"
#define OWN_LIBC_PROVIDER "lttng_ust_callstack_libc:"

/* Call it after the stream's last real event. It declares nothing that the recording left out. */
void export_declare_events(struct export_stream *stream, bool has_libc_events);

#endif
