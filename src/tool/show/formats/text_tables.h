/* SPDX-License-Identifier: MIT */
/* The tables and headings of the text report. */
#ifndef TOOL_SHOW_FORMATS_TEXT_TABLES_H
#define TOOL_SHOW_FORMATS_TEXT_TABLES_H

#include "tool/show/formats/report.h"

/* Frees the heading. */
void text_write_heading(const struct report *report, FILE *out, char *heading);

/* What begins a line of totals. */
void text_write_label(const struct report *report, FILE *out, const char *label);

void text_write_groups(const struct report *report, FILE *out);

#endif
