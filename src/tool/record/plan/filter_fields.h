/* SPDX-License-Identifier: MIT */
/* Which of an event's fields an LTTng filter reads. */
#ifndef TOOL_RECORD_PLAN_FILTER_FIELDS_H
#define TOOL_RECORD_PLAN_FILTER_FIELDS_H

#include <stdbool.h>

/* Whether it reads none but these, which are separated by spaces. Contexts are no fields. */
bool filter_reads_only(const char *filter, const char *fields);

#endif
