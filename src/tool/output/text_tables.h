/* The parts of the text report that take the place of its stacks: --group-by and --each. */
#ifndef TOOL_OUTPUT_TEXT_TABLES_H
#define TOOL_OUTPUT_TEXT_TABLES_H

#include "tool/output/report.h"

void text_write_groups(const struct report *report, FILE *out);
void text_write_stretches(const struct report *report, FILE *out);

#endif
