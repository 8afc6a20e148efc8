/* The part of the text report that --each adds. */
#ifndef TOOL_OUTPUT_TEXT_STRETCHES_H
#define TOOL_OUTPUT_TEXT_STRETCHES_H

#include "tool/output/report.h"

void text_write_stretches(const struct report *report, FILE *out);

#endif
