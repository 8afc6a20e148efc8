/* SPDX-License-Identifier: MIT */
/* Turns the text of a trace's metadata into its class. */
#ifndef TOOL_READ_METADATA_METADATA_H
#define TOOL_READ_METADATA_METADATA_H

#include "tool/read/files/metadata_text.h"
#include "tool/read/metadata/trace_class.h"

/* Look at the verdict first. Of a class that is not accepted, any part may be missing or unlinked.
 */
struct trace_class *metadata_parse(const struct metadata_text *text) NEVER_NULL;

#endif
