/* SPDX-License-Identifier: MIT */
#include "tool/record/run/output_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tool/base/system/identity.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/base/util/strings.h"
#include "tool/read/files/streams.h"
#include "tool/read/files/trace_status.h"

#define LEAST_FREE_SPACE (256 * KIBIBYTE)

struct survey {
	const char *top;
	unsigned entries;
	char *stranger; /* the first thing found that no trace would hold */
};

static bool has_metadata(const char *directory)
{
	char *metadata = xformat("%s/metadata", directory);
	bool found = !access(metadata, F_OK);

	free(metadata);
	return found;
}

static bool file_belongs(const char *path, const struct stat *status)
{
	const char *name = path_base_name(path);
	char *directory = path_parent(path);
	bool is_index = !fnmatch("*/index/*.idx", path, 0);
	char *trace = is_index ? path_parent(directory) : xstrdup(directory);
	bool belongs = has_metadata(trace) && (!status->st_size || is_trace_file(path));

	free(trace);
	free(directory);
	return S_ISREG(status->st_mode) && (belongs || is_status_file(name));
}

/*
 * A recording with no events leaves empty directories, which are known by LTTng's names for them.
 */
static bool directory_belongs(const char *path, const char *top)
{
	const char *inside = path + strlen(top);

	return path_tree_size(path) || !fnmatch("*/ust", inside, FNM_LEADING_DIR) ||
	       !fnmatch("*/kernel", inside, FNM_LEADING_DIR) ||
	       !fnmatch("/" SHARED_SESSION_DIRECTORY, inside, FNM_LEADING_DIR) ||
	       !fnmatch("/snapshot-*", inside, 0) ||
	       !fnmatch("/archives", inside, FNM_LEADING_DIR) ||
	       !fnmatch("/.tmp_*_chunk", inside, 0);
}

static bool survey_entry(const char *path, const struct stat *status, void *context)
{
	struct survey *survey = context;

	survey->entries++;
	if (S_ISDIR(status->st_mode) ? directory_belongs(path, survey->top)
				     : S_ISREG(status->st_mode) && file_belongs(path, status))
		return true;
	survey->stranger = xstrdup(path);
	return false;
}

static bool check_contents(const struct output_directory *output, bool force)
{
	const char *path = output->path;
	struct survey survey = { .top = output->place };

	if (!path_walk(output->place, survey_entry, &survey) && !survey.stranger)
		return message_failure("cannot read all of %s: %s", path, strerror(errno));
	if (survey.stranger) {
		message_error("will not overwrite %s, since %s%s is no part of a trace. "
			      "Choose another directory with -o.",
			      path, path, survey.stranger + strlen(output->place));
		free(survey.stranger);
		return false;
	}
	if (survey.entries && !force)
		return message_failure("%s already holds a trace. Replace it with --force, "
				       "or choose another directory with -o.",
				       path);
	return true;
}

bool output_claim(struct output_directory *output, const char *path, bool force)
{
	*output = (struct output_directory){ .path = path,
					     .descriptor = -1,
					     .is_new = access(path, F_OK) != 0 };
	if (!path_make_directories(path))
		return message_failure("cannot make the directory %s: %s", path, strerror(errno));
	output->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (output->descriptor < 0 && errno == ENOTDIR)
		return message_failure(
			"will not overwrite %s, which is a file. A trace is a directory: "
			"choose another with -o.",
			path);
	if (output->descriptor < 0 || fstat(output->descriptor, &output->original) ||
	    faccessat(output->descriptor, ".", W_OK | X_OK, 0))
		return message_failure("cannot write to %s: %s", path, strerror(errno));
	output->place = xformat("/proc/self/fd/%d", output->descriptor);
	if (flock(output->descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		output->is_new = false;
		return message_failure(
			"another recording is writing to %s. Choose another directory with -o.",
			path);
	}
	if (!check_contents(output, force))
		return false;
	if (path_free_space(output->place) < LEAST_FREE_SPACE &&
	    path_tree_size(output->place) < LEAST_FREE_SPACE)
		return message_failure("the disk that holds %s is full. Free some space, "
				       "or choose another disk with -o.",
				       path);
	return true;
}

/* The directory becomes root's and sticky, so the daemon cannot rename what root puts there. */
static bool open_to_daemon(const struct output_directory *output)
{
	const struct identity daemons = identity_of_daemons();
	const mode_t for_others = output->original.st_mode & (S_IROTH | S_IXOTH);
	bool may_write;

	if (!fchown(output->descriptor, 0, daemons.group))
		fchmod(output->descriptor, S_ISVTX | S_IRWXU | S_IRWXG | for_others);
	if (!identity_borrow(daemons))
		return false;
	may_write = !faccessat(output->descriptor, ".", W_OK | X_OK, 0);
	identity_restore();
	if (!may_write)
		return message_failure(
			"LTTng's daemon runs as user %u, and the file system of %s cannot let it write there.\n"
			"Choose another disk with -o, or mount this one with umask=0.",
			(unsigned) daemons.user, output->path);
	return true;
}

bool output_begin(const struct output_directory *output)
{
	if ((!getuid() && !open_to_daemon(output)) || !check_contents(output, true))
		return false;
	return path_empty_directory(output->place) ||
	       message_failure("cannot remove the trace in %s: %s", output->path, strerror(errno));
}

/* For a user other than root, the shared daemon writes with that user's own rights. */
char *output_for_shared_daemon(const struct output_directory *output, const char *name)
{
	const char *slash = *name ? "/" : "";

	return getuid() ? xformat("%s%s%s", output->path, slash, name)
			: xformat("/proc/%d/fd/%d%s%s", (int) getpid(), output->descriptor, slash,
				  name);
}

bool output_reserve(const struct output_directory *output, const char *name)
{
	return !mkdirat(output->descriptor, name, S_IRWXU | S_IRWXG) ||
	       message_failure("cannot make the directory %s/%s: %s", output->path, name,
			       strerror(errno));
}

void output_share_roots_files(const struct output_directory *output)
{
	const struct identity daemons = identity_of_daemons();

	if (!getuid())
		path_give_tree(output->descriptor, 0, daemons.user, daemons.group);
}

void output_take_back(const struct output_directory *output, int directory)
{
	const struct stat *original = &output->original;

	if (getuid())
		return;
	path_give_tree(directory, identity_of_daemons().user, 0,
		       original->st_mode & S_ISGID ? original->st_gid : getgid());
	if (!fchown(directory, original->st_uid, original->st_gid))
		fchmod(directory, original->st_mode & ALLPERMS);
}

void output_release(struct output_directory *output)
{
	if (!output->path)
		return;
	if (output->is_new)
		rmdir(output->path);
	close(output->descriptor);
	free(output->place);
	output->path = output->place = NULL;
}
