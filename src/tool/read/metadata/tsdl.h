/* SPDX-License-Identifier: MIT */
/* Reads CTF 1.8's metadata. */
#ifndef TOOL_READ_METADATA_TSDL_H
#define TOOL_READ_METADATA_TSDL_H

#include "tool/read/metadata/trace_class.h"

void tsdl_parse(struct trace_class *trace, const char *text);

#endif
