/* SPDX-License-Identifier: MIT */
/* Reads traces as LTTng writes them, by plans made from their own metadata, and merges them by
 * time. */
#ifndef TOOL_READ_DECODE_DIRECT_READER_H
#define TOOL_READ_DECODE_DIRECT_READER_H

#include "tool/read/decode/source_event.h"
#include "tool/read/decode/trace_groups.h"

/* Returns false, before it has told the listener anything, if some group's class is not accepted.
 */
bool direct_reader_run(const trace_groups *groups, const struct source_listener *listener,
		       struct trace_health *health);

#endif
