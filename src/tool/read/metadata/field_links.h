/* SPDX-License-Identifier: MIT */
/* Completes the fields of one scope: where their paths lead, their alignment and byte order. */
#ifndef TOOL_READ_METADATA_FIELD_LINKS_H
#define TOOL_READ_METADATA_FIELD_LINKS_H

#include "tool/read/metadata/trace_class.h"

/*
 * The root may be NULL. Where fields may be mapped to a clock, give the name of the stream's, which
 * the first of them sets. Objects to whatever a decoder could not rely on.
 */
void field_links_make(struct trace_class *trace, struct field_class *root, enum field_scope scope,
		      const char **clock);

#endif
