/* Reads CTF 1.8's metadata. */
#ifndef TOOL_METADATA_TSDL_H
#define TOOL_METADATA_TSDL_H

#include "tool/metadata/trace_class.h"

void tsdl_parse(struct trace_class *trace, const char *text);

#endif
