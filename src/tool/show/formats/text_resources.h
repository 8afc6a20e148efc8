/* SPDX-License-Identifier: MIT */
/* The parts of the text report that are about resources and file descriptors. */
#ifndef TOOL_SHOW_FORMATS_TEXT_RESOURCES_H
#define TOOL_SHOW_FORMATS_TEXT_RESOURCES_H

#include "tool/show/formats/report.h"

void text_write_open_resources(const struct report *report, FILE *out, const struct sums *sums);

#endif
