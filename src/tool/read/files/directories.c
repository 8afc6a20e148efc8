/* SPDX-License-Identifier: MIT */
#include "tool/read/files/directories.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/read/files/pack_file.h"
#include "tool/read/files/trace_status.h"

#define SIX_DIGITS "[0-9][0-9][0-9][0-9][0-9][0-9]"
/* NAME-DATE-TIME-NUMBER */
#define SNAPSHOT "*-[0-9][0-9]" SIX_DIGITS "-" SIX_DIGITS "-+([0-9])"
/* Wherever LTTng writes under a session's output, and the directories on the way there. */
#define INSIDE_A_TRACE \
	"@(archives|?(archives/+([!/])/|" SNAPSHOT \
	"/)@(ust|ust/*|kernel)|archives/+([!/])|" SNAPSHOT ")"
/* BEGIN-END-NUMBER, where each time is like 20240501T140307+0200 */
#define CHUNK "[0-9][0-9]" SIX_DIGITS "T" SIX_DIGITS "*([!/])-+([0-9])"
/* How the path of a directory ends if LTTng made it on the way to a user-space metadata file. */
#define MADE_BY_LTTNG \
	"@(*/@(archives|" CHUNK \
	"|ust|ust/@(pid|uid)?(/+([!/]))|ust/uid/+([0-9])/+([0-9])-bit)|" SNAPSHOT ")"

enum {
	MAX_DIRECTORY_DEPTH = 12,
	MAX_DEPTH_IN_A_TRACE = 6,
	OPEN_DIRECTORIES = 16,
};

struct directory_search {
	trace_directories *directories;
	struct trace_health *health;
	string_list finished; /* the tops of traces that record finished */
	char *denied;	      /* the first file or directory that we may not open */
};

/* nftw passes no context to its callback. */
static struct directory_search *search;

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static bool is_file(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode);
}

static bool may_open(const char *path, int mode)
{
	if (!access(path, mode) || errno != EACCES)
		return true;
	search->denied = search->denied ?: xstrdup(path);
	return false;
}

/* The paths of what a directory holds, in an order that does not depend on the file system. */
static string_list list_directory(const char *path)
{
	string_list paths = { 0 };
	struct dirent **entries = NULL;
	int count = scandir(path, &entries, is_visible, versionsort);

	for (int i = 0; i < count; i++) {
		vector_push(&paths, xformat("%s/%s", path, entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return paths;
}

/*
 * Notes the files that are missing though an index lists packets. Returns whether any index exists.
 */
static bool check_indexes(const char *directory, const char *metadata)
{
	char *index_directory = xformat("%s/index", directory);
	string_list indexes = list_directory(index_directory);
	bool has_any = indexes.count;

	vector_for_each(index, &indexes) {
		const char *name = path_base_name(*index), *dot = strrchr(name, '.');
		char *stream = xformat("%s/%.*s", directory, dot ? (int) (dot - name) : 0, name);
		const char *missing = !is_file(metadata) ? metadata
				      : !is_file(stream) ? stream
							 : NULL;

		if (missing && packets_count_indexed(*index))
			strings_add_unique(&search->health->missing_files, "%s", missing);
		free(stream);
	}
	strings_deinit(&indexes);
	free(index_directory);
	return has_any;
}

static void add_file(struct trace_directory *directory, const char *path)
{
	struct stream_file file = { .path = xstrdup(path) };
	char *index = packets_index_path(path);

	file.scan = packets_scan(file.path, NULL, NULL);
	/* A file that ends inside a packet is counted by whoever decodes it. */
	if (file.scan.whole_size == file.scan.file_size &&
	    file.scan.count < packets_count_indexed(index))
		search->health->damaged_files++;
	directory->is_of_ros2 |= string_starts_with(path_base_name(file.path), ROS2_CHANNEL "_");
	search->health->is_of_ros2 |= directory->is_of_ros2;
	if (file.scan.largest_size > search->health->subbuffer_size)
		search->health->subbuffer_size = file.scan.largest_size;
	vector_push(&directory->files, file);
	free(index);
}

static void add_directory(const char *path, const char *metadata)
{
	struct trace_directory directory = { .path = xstrdup(path) };
	string_list paths = list_directory(path);

	vector_for_each(each, &paths) {
		if (strcmp(*each, metadata) != 0 && is_file(*each) && may_open(*each, R_OK))
			add_file(&directory, *each);
	}
	strings_deinit(&paths);
	vector_push(search->directories, directory);
}

static void read_status(const char *top)
{
	if (trace_status_read(top, search->health))
		vector_push(&search->finished, xstrdup(top));
}

static int visit(const char *path, const struct stat *status, int type, struct FTW *place)
{
	const char *name = path + place->base;
	bool is_trace, has_indexes;
	char *metadata;

	(void) status;
	if ((type != FTW_D && type != FTW_DNR) ||
	    (place->level && (*name == '.' || !strcmp(name, "lost+found"))) ||
	    !may_open(path, R_OK | X_OK))
		return type == FTW_D ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
	read_status(path);
	metadata = xformat("%s/metadata", path);
	is_trace = is_file(metadata);
	has_indexes = check_indexes(path, metadata);
	if (is_trace && may_open(metadata, R_OK)) {
		add_directory(path, metadata);
		/* LTTng writes no index for a snapshot. */
		search->health->is_snapshot |=
			!has_indexes && !fnmatch(SNAPSHOT "/*", path, FNM_EXTMATCH);
	}
	free(metadata);
	return is_trace || place->level == MAX_DIRECTORY_DEPTH ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
}

/* The path may name a part of a trace, whose status files are at its top. */
static void read_status_above(const char *path)
{
	char *top = xstrdup(path), *slash;

	for (int i = 0; i < MAX_DEPTH_IN_A_TRACE && (slash = strrchr(top, '/')); i++) {
		*slash = '\0';
		if (!fnmatch(INSIDE_A_TRACE, path + (slash - top) + 1, FNM_EXTMATCH))
			read_status(top);
	}
	free(top);
}

char *trace_top_above(const char *path)
{
	char *top = xstrdup(path), *slash;

	for (int i = 0; i < MAX_DEPTH_IN_A_TRACE && (slash = strrchr(top, '/')); i++) {
		struct trace_health health = { 0 };
		bool says_more;

		*slash = '\0';
		if (fnmatch(INSIDE_A_TRACE, path + (slash - top) + 1, FNM_EXTMATCH))
			continue;
		says_more = trace_status_read(top, &health) || health.is_being_recorded ||
			    health.was_abandoned || !fnmatch(SNAPSHOT, top, FNM_EXTMATCH);
		trace_health_deinit(&health);
		if (says_more)
			return top;
	}
	free(top);
	return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded. */
static bool has_metadata_within(const char *directory, int depth, bool (*passes)(const char *))
{
	char *metadata = xformat("%s/metadata", directory);
	bool is_leaf = is_file(metadata), has = is_leaf && passes(metadata);
	DIR *listing = is_leaf || !depth ? NULL : opendir(directory);

	for (struct dirent *entry; listing && !has && (entry = readdir(listing));) {
		char *path;

		if (!is_visible(entry) || entry->d_type == DT_REG)
			continue;
		path = xformat("%s/%s", directory, entry->d_name);
		/* A directory with status files is a trace of its own, whatever its name. */
		has = !fnmatch(MADE_BY_LTTNG, path, FNM_EXTMATCH) && !trace_status_exist(path) &&
		      has_metadata_within(path, depth - 1, passes);
		free(path);
	}
	if (listing)
		closedir(listing);
	free(metadata);
	return has;
}

bool trace_has_metadata(const char *directory, bool (*passes)(const char *metadata_path))
{
	char *absolute = realpath(directory, NULL);
	bool has = absolute && has_metadata_within(absolute, MAX_DEPTH_IN_A_TRACE, passes);

	free(absolute);
	return has;
}

static bool are_all_finished(void)
{
	bool are_all = true;

	vector_for_each(directory, search->directories) {
		char *top = xstrdup(directory->path), *slash;

		while (!strings_contain(&search->finished, top) && (slash = strrchr(top, '/')))
			*slash = '\0';
		are_all &= *top != '\0';
		free(top);
	}
	return are_all;
}

/* The first directory on the way that we may not enter, or else the path itself. */
static char *find_barrier(const char *path)
{
	char *barrier = path_absolute(path), *slash;

	while (access(barrier, F_OK) && (slash = strrchr(barrier, '/')) > barrier)
		*slash = '\0';
	return barrier;
}

static char *describe_denial(const char *path)
{
	struct stat status = { 0 };
	const struct passwd *user = stat(path, &status) ? NULL : getpwuid(status.st_uid);
	const struct group *group = getgrgid(status.st_gid);

	return xformat("you may not open '%s', which belongs to %s:%s and has the mode %04o", path,
		       user ? user->pw_name : "another user", group ? group->gr_name : "its group",
		       (unsigned) status.st_mode & 07777);
}

#define CURE_FOR_DENIAL \
	"LTTng lets only a trace's owner and group read it. Read it as its owner, or have it handed over with 'sudo chown -R'."

static char *explain_absence(const char *path, int error, const char *denial)
{
	if (denial)
		return xformat("cannot read the trace '%s': %s. " CURE_FOR_DENIAL, path, denial);
	if (error == ENOTDIR)
		return xformat(
			"'%s' is not a directory. A trace is the directory that 'record -o' or 'lttng create --output' was given, or a file that pack wrote.",
			path);
	if (error)
		return xformat(
			"cannot read the trace '%s': %s. Give the directory that 'record -o' or 'lttng create --output' wrote.",
			path, strerror(error));
	if (search->health->is_being_recorded)
		return xformat(
			"'%s' is still being recorded, and holds no events yet. Wait for record to end.",
			path);
	if (search->health->missing_files.count)
		return xformat(
			"cannot read the trace '%s': '%s' is missing. Copy the whole directory.",
			path, search->health->missing_files.items[0]);
	return xformat(
		"'%s' holds no trace: there is no 'metadata' file under it. If it is a session's output, no traced program ran while the session was started.",
		path);
}

static int compare_directories(const void *left, const void *right)
{
	return strverscmp(((const struct trace_directory *) left)->path,
			  ((const struct trace_directory *) right)->path);
}

/* Returns 0 or an errno. */
static int walk(const char *path)
{
	char *absolute = realpath(path, NULL);
	int error;

	/* record reads its trace back through a descriptor, without the right to its parents. */
	if (!absolute && errno == EACCES && *path == '/' && !access(path, X_OK))
		absolute = xstrdup(path);
	error = absolute ? is_file(absolute) ? ENOTDIR : 0 : errno;

	if (error == EACCES)
		search->denied = find_barrier(path);
	if (absolute && !error) {
		read_status_above(absolute);
		if (nftw(absolute, visit, OPEN_DIRECTORIES, FTW_ACTIONRETVAL) < 0)
			error = errno;
	}
	free(absolute);
	return error;
}

static char *find_under(const char *path, trace_directories *ret, struct trace_health *health)
{
	struct directory_search state = { .directories = ret, .health = health };
	char *denial, *message;
	const char *directory;
	int error;

	directory = pack_file_directory(path, &message);
	if (!directory)
		return message;
	search = &state;
	error = walk(directory);
	denial = state.denied ? describe_denial(state.denied) : NULL;
	if (error || !ret->count) {
		message = explain_absence(path, error, denial);
	} else {
		qsort(ret->items, ret->count, sizeof(*ret->items), compare_directories);
		health->is_finished = are_all_finished();
		if (denial)
			trace_health_add_gap(health, denial, CURE_FOR_DENIAL);
	}
	search = NULL;
	strings_deinit(&state.finished);
	free(state.denied);
	free(denial);
	return message;
}

static bool has_directory(const trace_directories *directories, const char *path)
{
	vector_for_each(directory, directories) {
		if (!strcmp(directory->path, path))
			return true;
	}
	return false;
}

char *trace_directories_find(const char *path, const string_list *other_paths,
			     trace_directories *ret, struct trace_health *health)
{
	char *error;

	*ret = (trace_directories){ 0 };
	error = find_under(path, ret, health);
	for (size_t i = 0; !error && other_paths && i < other_paths->count; i++) {
		bool was_finished = health->is_finished;
		trace_directories more = { 0 };

		error = find_under(other_paths->items[i], &more, health);
		health->is_finished &= was_finished;
		if (!error && more.items && has_directory(ret, more.items[0].path))
			error = xformat("'%s' is given twice. Give each trace once.",
					more.items[0].path);
		vector_for_each(directory, &more)
			vector_push(ret, *directory);
		vector_deinit(&more);
	}
	return error;
}

void trace_directories_deinit(trace_directories *directories)
{
	vector_for_each(directory, directories) {
		vector_for_each(file, &directory->files)
			free(file->path);
		vector_deinit(&directory->files);
		free(directory->path);
	}
	vector_deinit(directories);
}
