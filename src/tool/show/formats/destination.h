/* SPDX-License-Identifier: MIT */
/* A file or the standard output. It is opened late, so that an early error overwrites nothing. */
#ifndef TOOL_SHOW_FORMATS_DESTINATION_H
#define TOOL_SHOW_FORMATS_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

struct destination {
	const char *path;   /* NULL for the standard output */
	const char *trace;  /* the file is made no more readable than this one; or NULL */
	bool is_whole_file; /* so an empty file at the standard output is ours too, and no log */
	FILE *stream;	    /* NULL until it is needed */
};

/* Ends the tool with a message now, and not after long work, if the file cannot be written. */
void destination_check(const struct destination *destination);
bool destination_is_terminal(const struct destination *destination);
bool destination_is_file(const struct destination *destination);
FILE *destination_stream(struct destination *destination);

/* Returns false if the reader has closed the pipe. Any other failure ends the tool with a message.
 */
bool destination_close(struct destination *destination);

#endif
