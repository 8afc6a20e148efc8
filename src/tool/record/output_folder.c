#include "tool/record/output_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tool/files/streams.h"
#include "tool/files/trace_marks.h"
#include "tool/system/path.h"
#include "tool/util/message.h"
#include "tool/util/size.h"
#include "tool/util/strings.h"

#define LEAST_FREE_SPACE (256 * KIBIBYTE)

struct survey {
	const char *top;
	unsigned entries;
	char *stranger; /* the first thing found that no trace would hold */
};

static bool has_metadata(const char *folder)
{
	char *metadata = xformat("%s/metadata", folder);
	bool found = !access(metadata, F_OK);

	free(metadata);
	return found;
}

static bool file_belongs(const char *path, const struct stat *status)
{
	const char *name = path_base_name(path);
	char *folder = path_parent(path);
	bool is_index = !fnmatch("*/index/*.idx", path, 0);
	char *trace = is_index ? path_parent(folder) : xstrdup(folder);
	bool belongs = has_metadata(trace) && (!status->st_size || is_trace_file(path));

	free(trace);
	free(folder);
	return S_ISREG(status->st_mode) && (belongs || is_trace_mark(name));
}

/* A recording with no events leaves empty folders, which are known by LTTng's names for them. */
static bool folder_belongs(const char *path, const char *top)
{
	const char *inside = path + strlen(top);

	return path_tree_size(path) || !fnmatch("*/ust", inside, FNM_LEADING_DIR) ||
	       !fnmatch("*/kernel", inside, FNM_LEADING_DIR) ||
	       !fnmatch("/" SHARED_SESSION_FOLDER, inside, FNM_LEADING_DIR) ||
	       !fnmatch("/snapshot-*", inside, 0) ||
	       !fnmatch("/archives", inside, FNM_LEADING_DIR) ||
	       !fnmatch("/.tmp_*_chunk", inside, 0);
}

static bool survey_entry(const char *path, const struct stat *status, void *context)
{
	struct survey *survey = context;

	survey->entries++;
	if (S_ISDIR(status->st_mode) ? folder_belongs(path, survey->top)
				     : S_ISREG(status->st_mode) && file_belongs(path, status))
		return true;
	survey->stranger = xstrdup(path);
	return false;
}

static void check_contents(const char *path, bool force)
{
	struct survey survey = { .top = path };

	if (!path_walk(path, survey_entry, &survey) && !survey.stranger)
		message_fatal("cannot read all of %s: %s", path, strerror(errno));
	if (survey.stranger)
		message_fatal("will not overwrite %s, since %s is no part of a trace. "
			      "Choose another folder with -o.",
			      path, survey.stranger);
	if (survey.entries && !force)
		message_fatal("%s already holds a trace. Replace it with --force, "
			      "or choose another folder with -o.",
			      path);
}

void output_claim(struct output_folder *output, const char *path, bool force)
{
	*output = (struct output_folder){ .path = path,
					  .lock = -1,
					  .is_new = access(path, F_OK) != 0 };
	if (!path_make_folders(path))
		message_fatal("cannot make the folder %s: %s", path, strerror(errno));
	output->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (output->lock < 0 && errno == ENOTDIR)
		message_fatal("will not overwrite %s, which is a file. A trace is a folder: "
			      "choose another with -o.",
			      path);
	if (output->lock < 0 || access(path, W_OK | X_OK))
		message_fatal("cannot write to %s: %s", path, strerror(errno));
	if (flock(output->lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		output->is_new = false;
		message_fatal("another recording is writing to %s. Choose another folder with -o.",
			      path);
	}
	check_contents(path, force);
	if (path_free_space(path) < LEAST_FREE_SPACE && path_tree_size(path) < LEAST_FREE_SPACE)
		message_fatal("the disk that holds %s is full. Free some space, "
			      "or choose another disk with -o.",
			      path);
}

void output_clear(const struct output_folder *output)
{
	check_contents(output->path, true);
	if (!path_empty_folder(output->path))
		message_fatal("cannot remove the trace in %s: %s", output->path, strerror(errno));
}

void output_release(struct output_folder *output)
{
	if (!output->path)
		return;
	if (output->is_new)
		rmdir(output->path);
	close(output->lock);
	output->path = NULL;
}
