/* SPDX-License-Identifier: MIT */
#include "tool/read/ctf/repair.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/message.h"

#define SIGNATURE "/* CTF 1.8 */\n"

static bool lacks_events(const struct trace_group *group, const struct stream_class *stream)
{
	return !group->metadata.is_ctf2 && !group->class->verdict && stream->event_context &&
	       !stream->events.count;
}

bool repair_is_needed(const struct trace_group *group)
{
	bool is_needed = group->has_cut_metadata;

	vector_for_each(stream, &group->class->streams)
		is_needed |= lacks_events(group, *stream);
	vector_for_each(directory, &group->directories) {
		vector_for_each(file, &(*directory)->files)
			is_needed |= group->has_usual_packets &&
				     file->scan.whole_size != file->scan.file_size;
	}
	return is_needed;
}

static bool write_metadata(const struct trace_group *group, const char *copy)
{
	char *path = xformat("%s/metadata", copy);
	FILE *out = fopen(path, "wxe");

	free(path);
	if (!out)
		return false;
	fprintf(out, "%s%s\n", group->metadata.is_ctf2 ? "" : SIGNATURE, group->metadata.text);
	vector_for_each(stream, &group->class->streams) {
		if (lacks_events(group, *stream))
			fprintf(out,
				"event { name = \"lttng_ust_callstack:none\"; id = %d; stream_id = %" PRIu64
				"; };\n",
				INT32_MAX, (*stream)->id);
	}
	return !fclose(out);
}

/* Links to a sound file, or copies the readable part of a damaged one. Says if it was sound. */
static bool carry_over(const struct trace_group *group, const struct stream_file *file,
		       const char *copy)
{
	const struct packet_scan *scan = &file->scan;
	bool is_sound = !group->has_usual_packets || scan->whole_size == scan->file_size;
	char *to;

	if (group->has_usual_packets && scan->is_stream && !group->class->verdict &&
	    !trace_class_stream(group->class, scan->first.stream >> 32))
		return false;
	to = xformat("%s/%s", copy, path_base_name(file->path));
	if (is_sound)
		is_sound = !symlink(file->path, to);
	else if (!packets_copy_readable(file->path, scan, to))
		unlink(to);
	free(to);
	return is_sound;
}

bool repair_copy(const struct trace_group *group, string_list *copies, string_list *damaged_files)
{
	const char *temporary = getenv("TMPDIR");

	vector_for_each(directory, &group->directories) {
		char *copy = xformat("%s/" TOOL_NAME "-XXXXXX",
				     temporary && *temporary ? temporary : "/tmp");

		if (!mkdtemp(copy)) {
			free(copy);
			return false;
		}
		vector_push(copies, copy);
		if (!write_metadata(group, copy))
			return false;
		vector_for_each(file, &(*directory)->files) {
			if (!carry_over(group, file, copy))
				strings_add_unique(damaged_files, "%s", file->path);
		}
	}
	return true;
}

void repair_remove(string_list *copies)
{
	vector_for_each(copy, copies) {
		if (path_empty_directory(*copy))
			rmdir(*copy);
	}
	strings_deinit(copies);
}
