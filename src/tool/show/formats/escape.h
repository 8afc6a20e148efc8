/* SPDX-License-Identifier: MIT */
/* Escapes text from traces and binaries, so that no terminal or parser takes it for a command. */
#ifndef TOOL_SHOW_FORMATS_ESCAPE_H
#define TOOL_SHOW_FORMATS_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Writes valid UTF-8 that no terminal acts on. Bytes of control characters, of invalid sequences
 * and of the ASCII characters in the argument "also" become \xNN.
 */
void write_plain(FILE *out, const char *text, const char *also);

/* Returns what write_plain would write with an empty "also". The caller frees the string. */
char *plain_text(const char *text);

/*
 * Writes a JSON string with its quotes. Invalid bytes become the text \xNN. With is_in_html, "<" is
 * escaped too, so that the string cannot end a script element.
 */
void write_json_string(FILE *out, const char *text, bool is_in_html);

#endif
