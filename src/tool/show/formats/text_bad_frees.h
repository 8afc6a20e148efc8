/* SPDX-License-Identifier: MIT */
/* The frees that processes crashed in, as text. */
#ifndef TOOL_SHOW_FORMATS_TEXT_BAD_FREES_H
#define TOOL_SHOW_FORMATS_TEXT_BAD_FREES_H

#include "tool/show/formats/report.h"

void text_write_bad_frees(const struct report *report, FILE *out);

#endif
