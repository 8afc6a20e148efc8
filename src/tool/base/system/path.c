/* SPDX-License-Identifier: MIT */
#include "tool/base/system/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "tool/base/util/memory.h"
#include "tool/base/util/message.h"

static const char *home_of(const struct passwd *user)
{
	return user ? user->pw_dir : NULL;
}

const char *path_home(void)
{
	const char *home = getenv("HOME");

	return home && *home ? home : home_of(getpwuid(getuid()));
}

/* Whether root owns the path or, if it does not exist, its nearest ancestor that does. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each part of the path. */
static bool is_roots(const char *path)
{
	struct stat status;
	char *parent = path_parent(path);
	const bool is = !stat(path, &status) ? !status.st_uid : *path == '/' && is_roots(parent);

	free(parent);
	return is;
}

char *path_own_directory(const char *variable, const char *below_home)
{
	const char *named = getenv(variable), *home = path_home();

	if (named && *named == '/' && (getuid() || is_roots(named)))
		return xformat("%s/" TOOL_NAME, named);
	if (home && !getuid() && !is_roots(home))
		home = home_of(getpwuid(0));
	return home ? xformat("%s/%s/" TOOL_NAME, home, below_home) : NULL;
}

char *path_expand_home(const char *path)
{
	const char *rest = strchrnul(path, '/');
	const char *home;
	char *user;

	if (*path != '~')
		return xstrdup(path);
	user = xstrndup(path + 1, rest - path - 1);
	home = *user ? home_of(getpwnam(user)) : path_home();
	free(user);
	return home ? xformat("%s%s", home, rest) : xstrdup(path);
}

char *path_absolute(const char *path)
{
	char *directory, *absolute;

	if (*path == '/')
		return xstrdup(path);
	directory = getcwd(NULL, 0);
	if (!directory)
		return xstrdup(path);
	absolute = xformat("%s/%s", directory[1] ? directory : "", path);
	free(directory);
	return absolute;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each part of the path. */
char *path_resolve(const char *path)
{
	char *resolved = realpath(path, NULL), *parent, *above;
	const char *name = path_base_name(path);

	if (resolved)
		return resolved;
	parent = path_parent(path);
	above = strcmp(parent, path) != 0 ? path_resolve(parent) : xstrdup(parent);
	if (!strcmp(name, ".."))
		resolved = path_parent(above);
	else if (*name && strcmp(name, ".") != 0)
		resolved = xformat("%s/%s", above[1] ? above : "", name);
	else
		resolved = xstrdup(above);
	free(above);
	free(parent);
	return resolved;
}

const char *path_base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return xstrdup(".");
	return xstrndup(path, slash == path ? 1 : slash - path);
}

/* Returns 0, or the errno with which running the file would fail. */
static int error_of_running(const char *path)
{
	struct stat status;

	if (stat(path, &status) || access(path, X_OK))
		return errno;
	return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

char *path_find_program(const char *name)
{
	const char *directories = getenv("PATH");
	int error = ENOENT;

	if (strchr(name, '/') || !*name) {
		errno = error_of_running(name);
		return errno ? NULL : xstrdup(name);
	}
	for (const char *start = directories ? directories : "/usr/local/bin:/usr/bin:/bin";;) {
		const char *end = strchrnul(start, ':');
		char *path = end == start ? xformat("./%s", name)
					  : xformat("%.*s/%s", (int) (end - start), start, name);
		int path_error = error_of_running(path);

		if (!path_error)
			return path;
		/* A directory that cannot be searched does not make the program exist. */
		if (path_error == EACCES && !access(path, F_OK))
			error = EACCES;
		free(path);
		if (!*end)
			break;
		start = end + 1;
	}
	errno = error;
	return NULL;
}

bool path_make_directories(const char *path)
{
	char *parent;
	bool made;

	if (!mkdir(path, 0777) || errno == EEXIST)
		return true;
	if (errno != ENOENT || !strchr(path, '/'))
		return false;
	parent = path_parent(path);
	made = path_make_directories(parent) && (!mkdir(path, 0777) || errno == EEXIST);
	free(parent);
	return made;
}

bool path_walk(const char *directory, path_visitor *visit, void *context)
{
	char *tops[] = { xstrdup(directory), NULL };
	FTS *tree = fts_open(tops, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
	int error = tree ? 0 : errno;
	size_t top_length = 0;
	bool going = tree;

	for (FTSENT *entry; going && (entry = fts_read(tree));) {
		bool is_top = entry->fts_level == FTS_ROOTLEVEL;
		int kind = entry->fts_info;

		if (kind == FTS_DNR || kind == FTS_ERR ||
		    (is_top && kind != FTS_D && kind != FTS_DP)) {
			going = false;
			errno = entry->fts_errno ?: ENOTDIR;
		} else if (is_top) {
			top_length = entry->fts_pathlen;
		} else if (kind != FTS_D && kind != FTS_NS) {
			/*
			 * Visitors expect the directory exactly as they gave it, and then one
			 * slash.
			 */
			const char *inside = entry->fts_path + top_length;
			char *path = xformat("%s/%s", directory, inside + (*inside == '/'));

			going = visit(path, entry->fts_statp, context);
			free(path);
		}
		error = errno;
	}
	if (tree)
		fts_close(tree);
	free(tops[0]);
	errno = error;
	return going;
}

/* Closes the descriptor, which may be -1 after a failed open. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree. */
static bool empty_open_directory(int directory)
{
	DIR *listing = directory < 0 ? NULL : fdopendir(directory);
	bool is_empty = listing;
	int error;

	for (const struct dirent *entry; is_empty && (entry = readdir(listing));) {
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			is_empty = path_remove_at(directory, entry->d_name);
	}
	error = errno;
	if (listing)
		closedir(listing);
	errno = error;
	return is_empty;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree. */
bool path_remove_at(int parent, const char *name)
{
	int directory = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	if (directory >= 0 && !empty_open_directory(directory))
		return false;
	return !unlinkat(parent, name, directory >= 0 ? AT_REMOVEDIR : 0) || errno == ENOENT;
}

bool path_empty_directory(const char *directory)
{
	return empty_open_directory(open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree. */
void path_give_tree(int directory, uid_t from, uid_t to, gid_t to_group)
{
	const int own = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *listing = own < 0 ? NULL : fdopendir(own);

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		const int file =
			strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0
				? openat(own, entry->d_name, O_PATH | O_NOFOLLOW | O_CLOEXEC)
				: -1;
		struct stat status = { 0 };

		if (file < 0)
			continue;
		if (!fstat(file, &status) && status.st_uid == from && !S_ISLNK(status.st_mode) &&
		    (S_ISDIR(status.st_mode) || status.st_nlink == 1 || from))
			(void) !fchownat(file, "", to, to_group, AT_EMPTY_PATH);
		if (S_ISDIR(status.st_mode))
			path_give_tree(file, from, to, to_group);
		close(file);
	}
	if (listing)
		closedir(listing);
}

struct readers {
	gid_t group;
	mode_t bits; /* S_IRGRP and S_IROTH, while that class can read every file so far */
};

static bool narrow_readers(const char *path, const struct stat *status, void *context)
{
	struct readers *readers = context;
	const mode_t as_reading = S_ISDIR(status->st_mode) ? status->st_mode << 2 : status->st_mode;

	(void) path;
	if (!(as_reading & S_IROTH))
		readers->bits &= ~S_IROTH;
	if (!(as_reading & (status->st_gid == readers->group ? S_IRGRP : S_IROTH)))
		readers->bits &= ~S_IRGRP;
	return true;
}

mode_t path_mode_like(const char *trace, gid_t group)
{
	struct readers readers = { group, S_IRGRP | S_IROTH };
	char *path = realpath(trace, NULL);
	struct stat status;

	path_walk(trace, narrow_readers, &readers);
	for (char *end = path ? strchr(path, '\0') : NULL; end > path; end = strrchr(path, '/')) {
		*end = '\0';
		if (!stat(path, &status))
			narrow_readers(path, &status, &readers);
	}
	if (!path)
		readers.bits = 0;
	free(path);
	return S_IRWXU | (readers.bits & S_IRGRP ? S_IRWXG : 0) |
	       (readers.bits & S_IROTH ? S_IRWXO : 0);
}

static bool add_size(const char *path, const struct stat *status, void *total)
{
	(void) path;
	if (S_ISREG(status->st_mode))
		*(uint64_t *) total += status->st_size;
	return true;
}

uint64_t path_tree_size(const char *directory)
{
	uint64_t total = 0;

	path_walk(directory, add_size, &total);
	return total;
}

uint64_t path_free_space(const char *path)
{
	struct statvfs status;

	if (statvfs(path, &status) || !status.f_blocks)
		return UINT64_MAX;
	if (status.f_files && !status.f_favail)
		return 0;
	return (uint64_t) status.f_bavail * status.f_frsize;
}
