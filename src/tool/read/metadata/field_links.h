/* SPDX-License-Identifier: MIT */
/*
 * Completes the parsed fields of one scope, such as a payload. It links each sequence to its length
 * and each variant to its selector, and settles every field's alignment and byte order.
 */
#ifndef TOOL_READ_METADATA_FIELD_LINKS_H
#define TOOL_READ_METADATA_FIELD_LINKS_H

#include "tool/read/metadata/trace_class.h"

/*
 * The root may be NULL. In a scope whose fields may hold timestamps, clock points to the name of
 * the stream's clock, which the first timestamp sets. Otherwise clock is NULL. Anything that the
 * decoder cannot handle makes the trace's verdict METADATA_FOREIGN.
 */
void field_links_make(struct trace_class *trace, struct field_class *root, enum field_scope scope,
		      const char **clock);

#endif
