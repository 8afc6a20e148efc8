/* SPDX-License-Identifier: MIT */
/* Reads all the traces under a path as one series of events, with whichever reader can. */
#ifndef TOOL_READ_TRACE_SOURCE_H
#define TOOL_READ_TRACE_SOURCE_H

#include "tool/model/trace_health.h"
#include "tool/read/decode/source_event.h"

/* Reads all that can be read. Returns NULL, or if that is nothing a message for the caller to free.
 */
char *source_read(const char *path, const string_list *other_paths,
		  const struct source_listener *listener, struct trace_health *ret);

#endif
