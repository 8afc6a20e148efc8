/* SPDX-License-Identifier: MIT */
/* Recognises, trims and counts a trace's stream files, using only packet headers and indexes. */
#ifndef TOOL_READ_FILES_STREAMS_H
#define TOOL_READ_FILES_STREAMS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the file begins as a stream, metadata or index file does. */
bool is_trace_file(const char *path);

/*
 * Removes any packet that was only partly written, which would make the trace unreadable, and
 * then the latest packets until the directory holds at most max_size bytes.
 */
void streams_trim(const char *directory, uint64_t max_size);

/* How many events LTTng has discarded from per-process buffers. */
uint64_t streams_count_discarded(const char *directory);

#endif
