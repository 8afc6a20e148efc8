/* SPDX-License-Identifier: MIT */
/*
 * Names a trace's frames. It uses the names that a pack contains, or else the binaries that the
 * trace refers to.
 */
#ifndef TOOL_READ_NAMING_TRACE_NAMER_H
#define TOOL_READ_NAMING_TRACE_NAMER_H

#include "tool/read/trace/reader.h"
#include "tool/symbol/symbolizer.h"

/* The search must outlive the namer. */
struct namer *trace_namer_create(const struct symbol_search *search);
void trace_namer_destroy(struct namer *namer);

/* Like trace_read, for a trace whose stack table has such a namer. */
char *trace_read_with_names(struct trace_info *trace, const struct event_listener *listener);

#endif
