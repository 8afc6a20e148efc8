/* SPDX-License-Identifier: MIT */
/* Text files that people edit, however their editor saved them. */
#ifndef TOOL_BASE_UTIL_TEXT_FILE_H
#define TOOL_BASE_UTIL_TEXT_FILE_H

/*
 * Reads a file that is in UTF-8 or has a byte-order mark, and returns it as UTF-8 for the caller to
 * free. Returns NULL and sets *cause if the file cannot be read or is not such text.
 */
char *text_file_read(const char *path, const char **cause);

/* Like strsep, for lines that end in LF, CR or both. */
char *text_next_line(char **rest);

/* Cuts blanks from both ends in place, no-break spaces and byte-order marks included. */
char *text_trim(char *text);

#endif
