/* Text files that people edit, however their editor saved them. */
#ifndef TOOL_UTIL_TEXT_FILE_H
#define TOOL_UTIL_TEXT_FILE_H

/*
 * The text in UTF-8, with no byte-order mark and with "\n" ending its lines. The caller frees it.
 * Returns NULL and sets errno if the file cannot be read or is not text.
 */
char *text_file_read(const char *path);

/* Cuts blanks from both ends in place, no-break and zero-width spaces included. */
char *text_trim(char *text);

#endif
