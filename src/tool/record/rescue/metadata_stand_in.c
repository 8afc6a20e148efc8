/* SPDX-License-Identifier: MIT */
#include "tool/record/rescue/metadata_stand_in.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "tool/base/system/path.h"

struct metadata_paths {
	char *shown, *hidden, *next;
};

static struct metadata_paths paths_of(const struct saved_metadata *kept, const char *output)
{
	char *shown = xformat("%s%s", output, kept->place), *directory = path_parent(shown);
	struct metadata_paths paths = { shown, xformat("%s/.metadata", directory),
					xformat("%s/.metadata-next", directory) };

	free(directory);
	return paths;
}

static void paths_deinit(struct metadata_paths *paths)
{
	free(paths->shown);
	free(paths->hidden);
	free(paths->next);
}

static bool show(const struct saved_metadata *kept, const struct metadata_paths *paths, off_t size)
{
	bool is_shown;
	int copy;

	if (access(paths->hidden, F_OK) && link(paths->shown, paths->hidden))
		return false;
	copy = open(paths->next, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0660);
	if (copy < 0)
		return false;
	is_shown = sendfile(copy, kept->file, &(off_t){ 0 }, size) == size &&
		   !rename(paths->next, paths->shown);
	close(copy);
	unlink(paths->next);
	return is_shown;
}

static void put_back(struct saved_metadata *kept, const struct metadata_paths *paths)
{
	/* If both are links to one file, rename does nothing, so the unlink is needed. */
	if (!rename(paths->hidden, paths->shown))
		unlink(paths->hidden);
	kept->shown_size = 0;
}

void metadata_stand_in_update(struct metadata_backup *backup, const char *output)
{
	vector_for_each(kept, &backup->kept) {
		struct metadata_paths paths = paths_of(kept, output);
		struct stat status;

		if (kept->is_finished)
			put_back(kept, &paths);
		else if (!fstat(kept->file, &status) && status.st_size != kept->shown_size &&
			 show(kept, &paths, status.st_size))
			kept->shown_size = status.st_size;
		paths_deinit(&paths);
	}
}

void metadata_stand_in_remove(struct metadata_backup *backup, const char *output)
{
	vector_for_each(kept, &backup->kept) {
		struct metadata_paths paths = paths_of(kept, output);

		put_back(kept, &paths);
		paths_deinit(&paths);
	}
}
