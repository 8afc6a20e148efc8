/* SPDX-License-Identifier: MIT */
/* The gate of --fail-above. */
#ifndef TOOL_CLI_REPORT_LIMIT_H
#define TOOL_CLI_REPORT_LIMIT_H

#include "tool/show/formats/report.h"

/* Ends the tool with a message if it does not suit the report's measure. */
int64_t report_limit_parse(const struct report *report, const char *text);

/* Says what is above the limit, or why that cannot be told. Returns the exit status. */
int report_limit_judge(const struct report *report, int64_t limit);

#endif
