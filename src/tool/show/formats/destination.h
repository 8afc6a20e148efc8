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
	bool is_directory;  /* the format makes its own files there, and the stream stays NULL */
	FILE *stream;	    /* NULL until it is needed */
	char *failure;	    /* the message for the first failure to write, or NULL */
};

/* Sets the failure now, and not after long work, if the file cannot be written. */
void destination_check(struct destination *destination);
/* Whether the path is free, or is an empty directory. */
bool destination_may_be_directory(const struct destination *destination);
bool destination_is_terminal(const struct destination *destination);
bool destination_is_file(const struct destination *destination);

/* If the file cannot be opened, this sets the failure, and returns a stream that refuses writes. */
FILE *destination_stream(struct destination *destination);

/* For a format that cannot hold the report. */
void destination_fail(struct destination *destination, const char *message);

/* Returns false if the reader has closed the pipe, which is no failure. */
bool destination_close(struct destination *destination);

#endif
