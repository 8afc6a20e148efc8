/* SPDX-License-Identifier: MIT */
#include "tool/record/rescue/metadata_backup.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/path.h"
#include "tool/base/util/size.h"
#include "tool/read/files/streams.h"

#define ROOM_FOR_METADATA (128 * KIBIBYTE)

static bool keep(const char *path, const struct stat *status, void *context)
{
	struct metadata_backup *backup = context;
	const char *place = path + strlen(backup->buffers);
	int file;

	if (!S_ISREG(status->st_mode) || strcmp(path_base_name(path), "metadata") != 0)
		return true;
	vector_for_each(kept, &backup->kept) {
		if (!strcmp(kept->place, place))
			return true;
	}
	file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	if (file >= 0)
		vector_push(&backup->kept,
			    (struct saved_metadata){ xstrdup(place), file, 0, false });
	return true;
}

void metadata_backup_update(struct metadata_backup *backup, const char *buffers)
{
	backup->buffers = buffers;
	path_walk(buffers, keep, backup);
	vector_for_each(kept, &backup->kept) {
		struct stat status;

		kept->is_finished = !fstat(kept->file, &status) && !status.st_nlink;
	}
}

void metadata_backup_forget_finished(struct metadata_backup *backup)
{
	size_t count = 0;

	vector_for_each(kept, &backup->kept) {
		if (kept->is_finished) {
			free(kept->place);
			close(kept->file);
		} else {
			backup->kept.items[count++] = *kept;
		}
	}
	backup->kept.count = count;
}

static void restore(const struct saved_metadata *kept, const char *output)
{
	char *path = xformat("%s%s", output, kept->place);
	char *text = process_log_read(kept->file);
	int file = *text ? open(path, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOFOLLOW) : -1;

	if (file >= 0) {
		dprintf(file, "%s", text);
		close(file);
	}
	free(text);
	free(path);
}

void metadata_backup_restore(const struct metadata_backup *backup, const char *output)
{
	uint64_t size;

	streams_trim(output, UINT64_MAX);
	size = path_tree_size(output);
	if (path_free_space(output) < ROOM_FOR_METADATA)
		streams_trim(output, size > ROOM_FOR_METADATA ? size - ROOM_FOR_METADATA : 0);
	vector_for_each(kept, &backup->kept)
		restore(kept, output);
}

void metadata_backup_deinit(struct metadata_backup *backup)
{
	vector_for_each(kept, &backup->kept) {
		free(kept->place);
		close(kept->file);
	}
	vector_deinit(&backup->kept);
}
