/* SPDX-License-Identifier: MIT */
/* Parses the text of a trace's metadata, in either version of CTF, into a struct trace_class. */
#ifndef TOOL_READ_METADATA_METADATA_H
#define TOOL_READ_METADATA_METADATA_H

#include "tool/read/files/metadata_text.h"
#include "tool/read/metadata/trace_class.h"

/* Check the result's verdict first. Unless it is METADATA_ACCEPTED, any part may be missing. */
struct trace_class *metadata_parse(const struct metadata_text *text) NEVER_NULL;

#endif
