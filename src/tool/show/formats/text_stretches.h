/* SPDX-License-Identifier: MIT */
/* The part of the text report that --each adds. */
#ifndef TOOL_SHOW_FORMATS_TEXT_STRETCHES_H
#define TOOL_SHOW_FORMATS_TEXT_STRETCHES_H

#include "tool/show/formats/report.h"

void text_write_stretches(const struct report *report, FILE *out);

#endif
