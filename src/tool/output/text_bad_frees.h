/* The frees that processes crashed in, as text. */
#ifndef TOOL_OUTPUT_TEXT_BAD_FREES_H
#define TOOL_OUTPUT_TEXT_BAD_FREES_H

#include "tool/output/report.h"

void text_write_bad_frees(const struct report *report, FILE *out);

#endif
