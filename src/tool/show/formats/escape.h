/* SPDX-License-Identifier: MIT */
/* Keeps the text of traces and binaries as text, wherever it is written. */
#ifndef TOOL_SHOW_FORMATS_ESCAPE_H
#define TOOL_SHOW_FORMATS_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Writes valid UTF-8 that no terminal acts on. Bytes of control characters, of invalid sequences
 * and of the ASCII characters in also become \xNN.
 */
void write_plain(FILE *out, const char *text, const char *also);

/* The same with nothing more escaped, as a string for the caller to free. */
char *plain_text(const char *text);

/* With its quotes. Invalid bytes become the text \xNN. Optionally, it cannot end an HTML script. */
void write_json_string(FILE *out, const char *text, bool is_in_html);

#endif
