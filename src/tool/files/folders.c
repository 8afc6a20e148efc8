#include "tool/files/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/files/metadata.h"

enum {
	MAX_FOLDER_DEPTH = 12 /* also ends a loop of symbolic links */
};

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static bool has_type(const char *folder, const char *name, mode_t type)
{
	char *path = xformat("%s/%s", folder, name);
	struct stat status;
	bool has = !stat(path, &status) && (status.st_mode & S_IFMT) == type;

	free(path);
	return has;
}

/* LTTng names a snapshot's folder NAME-DATE-TIME-NUMBER, and writes no index for it. */
static bool looks_like_snapshot(const struct trace_folder *folder)
{
#define DIGITS "[0-9][0-9][0-9][0-9][0-9][0-9]"
	bool has_index = false;

	vector_for_each(file, &folder->files) {
		char *index = xformat("index/%s.idx", file->name);

		has_index |= has_type(folder->path, index, S_IFREG);
		free(index);
	}
	return !has_index &&
	       !fnmatch("*-[0-9][0-9]" DIGITS "-" DIGITS "-[0-9]*/*", folder->path, 0);
}

static void search(const char *path, int depth, trace_folders *folders, int *error)
{
	struct trace_folder folder = { 0 };
	bool is_trace = has_type(path, "metadata", S_IFREG);
	struct dirent **entries;
	int count = scandir(path, &entries, is_visible, versionsort);

	if (count < 0) {
		*error = errno;
		return;
	}
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (is_trace && strcmp(name, "metadata") != 0 && has_type(path, name, S_IFREG)) {
			struct stream_file file = { .path = xformat("%s/%s", path, name) };

			file.name = file.path + strlen(path) + 1;
			packets_scan(path, name, &file.scan);
			vector_push(&folder.files, file);
		} else if (!is_trace && depth < MAX_FOLDER_DEPTH && has_type(path, name, S_IFDIR)) {
			char *child = xformat("%s/%s", path, name);

			search(child, depth + 1, folders, error);
			free(child);
		}
		free(entries[i]);
	}
	free(entries);
	if (is_trace) {
		char *metadata = xformat("%s/metadata", path);

		folder.path = xstrdup(path);

		folder.has_unsafe_metadata = metadata_needs_repair(metadata);
		free(metadata);
		folder.is_snapshot = looks_like_snapshot(&folder);
		vector_push(folders, folder);
	}
}

char *trace_folders_find(const char *path, trace_folders *ret)
{
	char *absolute = realpath(path, NULL);
	int error = absolute ? 0 : errno;

	*ret = (trace_folders){ 0 };
	if (absolute)
		search(absolute, 0, ret, &error);
	free(absolute);
	if (ret->count)
		return NULL;
	if (error == ENOTDIR)
		return xformat(
			"'%s' is not a folder. A trace is the folder that 'record -o' or 'lttng create --output' was given.",
			path);
	if (error)
		return xformat(
			"cannot read the trace '%s': %s. Give the folder that 'record -o' or 'lttng create --output' wrote.",
			path, strerror(error));
	return xformat(
		"'%s' holds no trace: there is no 'metadata' file under it. If it is a session's output, no traced program ran while the session was started.",
		path);
}

static void remove_repaired(const struct trace_folder *folder, const char *name)
{
	char *path = xformat("%s/%s", folder->repaired_path, name);

	unlink(path);
	free(path);
}

void trace_folders_deinit(trace_folders *folders)
{
	vector_for_each(folder, folders) {
		vector_for_each(file, &folder->files) {
			if (folder->repaired_path)
				remove_repaired(folder, file->name);
			free(file->path);
		}
		if (folder->repaired_path) {
			remove_repaired(folder, "metadata");
			rmdir(folder->repaired_path);
		}
		vector_deinit(&folder->files);
		free(folder->repaired_path);
		free(folder->path);
	}
	vector_deinit(folders);
}

/* Says if it was sound. The caller frees the text. */
static bool carry_metadata_over(const struct trace_folder *folder, char **ret_text)
{
	char *from = xformat("%s/metadata", folder->path);
	char *to = xformat("%s/metadata", folder->repaired_path);
	bool is_sound = !metadata_copy_readable(from, to, ret_text);

	free(from);
	free(to);
	return is_sound;
}

/* Links to a sound file, or copies the readable part of a damaged one. Says if it was sound. */
static bool carry_stream_over(const struct trace_folder *folder, const struct stream_file *file,
			      const char *metadata)
{
	const struct packet_scan *scan = &file->scan;
	bool is_sound = !access(file->path, R_OK) && scan->whole_size == scan->file_size;
	char *to;

	if (scan->count && metadata_lacks_stream_class(metadata, scan->stream >> 32))
		return false;
	to = xformat("%s/%s", folder->repaired_path, file->name);
	if (is_sound)
		is_sound = !symlink(file->path, to);
	else if (!packets_copy_readable(file->path, scan, to))
		unlink(to);
	free(to);
	return is_sound;
}

unsigned trace_folder_repair(struct trace_folder *folder)
{
	const char *temporary = getenv("TMPDIR");
	char *path =
		xformat("%s/lttng-callstack-XXXXXX", temporary && *temporary ? temporary : "/tmp");
	unsigned damaged = 0;
	char *metadata;

	if (folder->repaired_path || !mkdtemp(path)) {
		free(path);
		return 0;
	}
	folder->repaired_path = path;
	damaged += !carry_metadata_over(folder, &metadata);
	vector_for_each(file, &folder->files)
		damaged += !carry_stream_over(folder, file, metadata);
	free(metadata);
	return damaged;
}
