/* SPDX-License-Identifier: MIT */
/* The files of a trace, as far as their packets' headers go. */
#ifndef TOOL_READ_FILES_STREAMS_H
#define TOOL_READ_FILES_STREAMS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether it begins as a stream, metadata or index file does. */
bool is_trace_file(const char *path);

/*
 * Removes any packet that was only partly written, which would make the trace unreadable, and
 * then the latest packets until the directory holds at most max_size bytes.
 */
void streams_trim(const char *directory, uint64_t max_size);

/* The events that LTTng has discarded from the buffers that processes had to themselves. */
uint64_t streams_count_discarded(const char *directory);

#endif
