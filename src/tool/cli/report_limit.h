/* SPDX-License-Identifier: MIT */
/* Applies the limit of --fail-above. */
#ifndef TOOL_CLI_REPORT_LIMIT_H
#define TOOL_CLI_REPORT_LIMIT_H

#include "tool/show/formats/report.h"

/* Ends the tool with a message if the text is not a valid limit for the report's measure. */
int64_t report_limit_parse(const struct report *report, const char *text);

/* Prints what is above the limit, or why the trace cannot tell. Returns the exit status. */
int report_limit_judge(const struct report *report, int64_t limit);

#endif
