/* Reads CTF 2's metadata: fragments of JSON, each after a record separator. */
#ifndef TOOL_METADATA_CTF2_H
#define TOOL_METADATA_CTF2_H

#include "tool/metadata/trace_class.h"

void ctf2_parse(struct trace_class *trace, const char *text);

#endif
