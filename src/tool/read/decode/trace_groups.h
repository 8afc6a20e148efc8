/* SPDX-License-Identifier: MIT */
/*
 * The directories under a path, grouped into traces, each with its metadata. Both CTF readers start
 * from these groups.
 */
#ifndef TOOL_READ_DECODE_TRACE_GROUPS_H
#define TOOL_READ_DECODE_TRACE_GROUPS_H

#include "tool/read/files/directories.h"
#include "tool/read/metadata/metadata.h"

/* The directories of one trace: several, if it was rotated or has several snapshots. */
struct trace_group {
	VECTOR(const struct trace_directory *) directories;
	/* Metadata only grows, so the longest metadata file serves all the directories. */
	struct metadata_text metadata;
	struct trace_class *class;
	bool has_usual_packets;	 /* laid out as LTTng's, so the files' scans are valid */
	bool has_cut_metadata;	 /* in any directory */
	uint64_t overlap_cycles; /* when the last stream begins; 0 if none lacks its start */
};

typedef VECTOR(struct trace_group) trace_groups;

/*
 * Leaves out the directories whose metadata was cut before its first stream, and counts them as
 * damage.
 */
void trace_groups_init(trace_groups *groups, const trace_directories *directories,
		       struct trace_health *health);
void trace_groups_deinit(trace_groups *groups);

#endif
