/* SPDX-License-Identifier: MIT */
/* Finds the directories of CTF files under a path, and checks them without decoding any event. */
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
 * Finds the directories under path, and under other_paths (or NULL), which are read with it as one
 * trace. Adds to the health what the status files say, even if they lie above the path, and which
 * files are missing or unreadable. Returns NULL, or an error message for the caller to free.
 */
char *trace_directories_find(const char *path, const string_list *other_paths,
			     trace_directories *ret, struct trace_health *health);
void trace_directories_deinit(trace_directories *directories);

/*
 * Given a real path inside a trace, returns the trace's top, which has the status files; or NULL.
 */
char *trace_top_above(const char *path);

/*
 * Whether the directory is one trace, or a part of one, with a user-space metadata file that passes
 * the test. It descends only into directories that LTTng makes, so a directory of several traces
 * does not count.
 */
bool trace_has_metadata(const char *directory, bool (*passes)(const char *metadata_path));

#endif
