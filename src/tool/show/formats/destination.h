/* SPDX-License-Identifier: MIT */
/*
 * Where a command writes its output: a file, a directory or the standard output. A file is opened
 * only at the first write, so that an early error overwrites nothing.
 */
#ifndef TOOL_SHOW_FORMATS_DESTINATION_H
#define TOOL_SHOW_FORMATS_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

struct destination {
	const char *path;   /* NULL for the standard output */
	const char *trace;  /* the output is made no more readable than this trace; or NULL */
	bool is_whole_file; /* narrow the mode even if the shell has created the file */
	bool is_directory;  /* the format makes its own files there, and the stream stays NULL */
	FILE *stream;	    /* NULL until it is needed */
	char *failure;	    /* the message for the first failure to write, or NULL */
};

/* Sets the failure if the file cannot be written, so that a command can stop before long work. */
void destination_check(struct destination *destination);
/* Whether the path is free, or is an empty directory. */
bool destination_may_be_directory(const struct destination *destination);
bool destination_is_terminal(const struct destination *destination);
bool destination_is_file(const struct destination *destination);

/* If the file cannot be opened, this sets the failure, and returns a stream that refuses writes. */
FILE *destination_stream(struct destination *destination);

/* Sets the failure to a copy of the message, unless there has been a failure already. */
void destination_fail(struct destination *destination, const char *message);

/* Returns false if the reader has closed the pipe, which is no failure. */
bool destination_close(struct destination *destination);

#endif
