/* The folders of CTF files under a path, and repaired copies of the damaged ones. */
#ifndef TOOL_FILES_FOLDERS_H
#define TOOL_FILES_FOLDERS_H

#include "tool/files/packets.h"
#include "tool/util/vector.h"

struct stream_file {
	char *path;
	const char *name; /* the end of the path */
	struct packet_scan scan;
};

struct trace_folder {
	char *path;
	char *repaired_path; /* or NULL */
	VECTOR(struct stream_file) files;
	bool is_snapshot;
	bool has_unsafe_metadata; /* so that only a repaired copy may be opened */
};

typedef VECTOR(struct trace_folder) trace_folders;

/* Returns NULL, or a message for the caller to free if there is no trace. */
char *trace_folders_find(const char *path, trace_folders *ret);

/* Also removes the repaired copies. */
void trace_folders_deinit(trace_folders *folders);

/* Sets repaired_path to a temporary folder. Returns how many files needed repair. */
unsigned trace_folder_repair(struct trace_folder *folder);

#endif
