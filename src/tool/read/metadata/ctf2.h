/* SPDX-License-Identifier: MIT */
/* Reads CTF 2's metadata: fragments of JSON, each after a record separator. */
#ifndef TOOL_READ_METADATA_CTF2_H
#define TOOL_READ_METADATA_CTF2_H

#include "tool/read/metadata/trace_class.h"

void ctf2_parse(struct trace_class *trace, const char *text);

#endif
