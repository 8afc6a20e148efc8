/* SPDX-License-Identifier: MIT */
/* Names a trace's frames: by what was packed with it, or else by the files that it names. */
#ifndef TOOL_READ_NAMING_TRACE_NAMER_H
#define TOOL_READ_NAMING_TRACE_NAMER_H

#include "tool/read/trace/reader.h"
#include "tool/symbol/symbolizer.h"

/* The search must outlive the namer. */
struct namer *trace_namer_create(const struct symbol_search *search);
void trace_namer_destroy(struct namer *namer);

/* trace_read, for a recording whose stack table has such a namer. */
char *trace_read_with_names(struct trace_info *trace, const struct event_listener *listener);

#endif
