/* SPDX-License-Identifier: MIT */
/* Which of an event's fields an LTTng filter reads. */
#ifndef TOOL_RECORD_PLAN_FILTER_FIELDS_H
#define TOOL_RECORD_PLAN_FILTER_FIELDS_H

#include <stdbool.h>

/* Whether the filter reads only these fields, given with spaces between. Contexts do not count. */
bool filter_reads_only(const char *filter, const char *fields);

#endif
