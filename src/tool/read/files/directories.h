/* SPDX-License-Identifier: MIT */
/* The directories of CTF files under a path, and what can be told of them without decoding. */
#ifndef TOOL_READ_FILES_DIRECTORIES_H
#define TOOL_READ_FILES_DIRECTORIES_H

#include "tool/base/util/strings.h"
#include "tool/model/trace_health.h"
#include "tool/read/files/packets.h"

struct stream_file {
	char *path;
	struct packet_scan scan;
};

struct trace_directory {
	char *path;
	VECTOR(struct stream_file) files;
	bool is_of_ros2;
};

typedef VECTOR(struct trace_directory) trace_directories;

/*
 * Adds to the health what the marks say of these directories, wherever the path is among them, and
 * which files are missing or may not be opened. Returns NULL, or if there is no trace a message for
 * the caller to free. The other paths, which may be NULL, are of traces to be read with it as one.
 */
char *trace_directories_find(const char *path, const string_list *other_paths,
			     trace_directories *ret, struct trace_health *health);
void trace_directories_deinit(trace_directories *directories);

/* For a real path inside a trace: the directory above it that says how whole it is, or NULL. */
char *trace_top_above(const char *path);

/*
 * Whether the directory is one trace, or a part of one, with a user-space metadata file that passes
 * the test. It goes down only where LTTng writes, so a directory that holds other traces has none.
 */
bool trace_has_metadata(const char *directory, bool (*passes)(const char *metadata_path));

#endif
