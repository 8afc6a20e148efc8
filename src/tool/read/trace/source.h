/* SPDX-License-Identifier: MIT */
/*
 * Reads all the traces under a path as one series of events. It uses our own decoder where
 * possible, and otherwise libbabeltrace2.
 */
#ifndef TOOL_READ_TRACE_SOURCE_H
#define TOOL_READ_TRACE_SOURCE_H

#include "tool/model/trace_health.h"
#include "tool/read/decode/source_event.h"

/*
 * Reads as much as can be read, and returns NULL. If nothing can be read, it returns a message,
 * which the caller frees.
 */
char *source_read(const char *path, const string_list *other_paths,
		  const struct source_listener *listener, struct trace_health *ret);

#endif
