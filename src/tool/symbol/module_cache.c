/* SPDX-License-Identifier: MIT */
#include "tool/symbol/module_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/base/util/strings.h"
#include "tool/symbol/file_finder.h"

#define LIMIT_VARIABLE "LTTNG_CALLSTACK_CACHE_SIZE"
#define DEFAULT_LIMIT (1024 * MEBIBYTE)

bool is_packaged_file(const char *path)
{
	char *real = realpath(path, NULL);
	bool is_packaged =
		real && !string_starts_with(real, "/usr/local/") &&
		(string_starts_with(real, "/usr/") || string_starts_with(real, "/lib") ||
		 string_starts_with(real, "/bin/") || string_starts_with(real, "/sbin/"));

	free(real);
	return is_packaged;
}

char *module_cache_path(const char *build_id, const char *suffix)
{
	char *directory = path_own_directory("XDG_CACHE_HOME", ".cache");
	char *path = directory && *build_id
			     ? xformat("%s/modules/%s%s", directory, build_id, suffix)
			     : NULL;

	free(directory);
	return path;
}

static uint64_t size_limit(void)
{
	static bool has_warned;
	const char *text = getenv(LIMIT_VARIABLE) ?: "";
	uint64_t limit;

	if (!strcmp(text, "0"))
		return 0;
	if (size_parse(text, &limit))
		return limit;
	if (*text && !has_warned)
		message_warning(LIMIT_VARIABLE " needs a size, such as 500M, or 0. Using %s.",
				size_for_typing(DEFAULT_LIMIT).text);
	has_warned = true;
	return DEFAULT_LIMIT;
}

struct cached_file {
	char *path;
	struct timespec last_use;
	uint64_t size;
};

typedef VECTOR(struct cached_file) cached_file_list;

static bool list_file(const char *path, const struct stat *status, void *files)
{
	if (S_ISREG(status->st_mode))
		vector_push(
			(cached_file_list *) files,
			(struct cached_file){ xstrdup(path), status->st_mtim, status->st_size });
	return true;
}

static int newest_first(const void *left, const void *right)
{
	const struct timespec *a = &((const struct cached_file *) left)->last_use;
	const struct timespec *b = &((const struct cached_file *) right)->last_use;

	if (a->tv_sec != b->tv_sec)
		return a->tv_sec < b->tv_sec ? 1 : -1;
	return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

/* Removes what was recorded longest ago. */
static void shrink_to(const char *directory, uint64_t limit)
{
	cached_file_list files = { 0 };
	uint64_t total = 0;

	path_walk(directory, list_file, &files);
	if (files.count)
		qsort(files.items, files.count, sizeof(*files.items), newest_first);
	vector_for_each(file, &files) {
		total += file->size;
		if (total > limit)
			unlink(file->path);
		free(file->path);
	}
	vector_deinit(&files);
}

/* Copies to a private temporary file and renames it, since other recordings may be running. */
static bool copy_file(int source, off_t size, const char *destination)
{
	char *draft = xformat("%s.XXXXXX", destination);
	int copy = mkostemp(draft, O_CLOEXEC), error;
	off_t done = 0;
	bool is_whole;

	while (copy >= 0 && done < size && sendfile(copy, source, &done, size - done) > 0)
		continue;
	is_whole = copy >= 0 && !close(copy) && done == size && !rename(draft, destination);
	error = errno;
	if (copy >= 0 && !is_whole)
		unlink(draft);
	free(draft);
	errno = error;
	return is_whole;
}

void module_cache_store(int file, const char *name_in_cache)
{
	const uint64_t limit = size_limit();
	char *kept = strchr(name_in_cache, '/') || *name_in_cache == '.'
			     ? NULL
			     : module_cache_path(name_in_cache, "");
	char *directory = path_parent(kept ?: ".");
	struct stat status, old;

	if (!kept || fstat(file, &status)) {
		/* There is no home. */
	} else if (!stat(kept, &old) && old.st_size >= status.st_size) {
		/* A stripped file has the build ID of the whole one, and must not replace it. */
		utimensat(AT_FDCWD, kept, NULL, 0);
	} else if ((uint64_t) status.st_size > limit) {
		message_note(
			"a file of %s is too large for the module cache, so its frames lose their names after a rebuild. "
			"Raise " LIMIT_VARIABLE ".",
			size_for_reading(status.st_size).text);
	} else if (path_make_directories(directory) && !access(directory, W_OK)) {
		shrink_to(directory, limit - status.st_size);
		if (!copy_file(file, status.st_size, kept))
			message_note(
				"cannot copy a module to the cache %s, so its frames lose their names after a rebuild: %s",
				directory, strerror(errno));
	}
	free(directory);
	free(kept);
}

static void offer(const char *build_id, const char *suffix, const char *path,
		  cacheable_file_visitor *visit, void *data)
{
	char *name = xformat("%s%s", build_id, suffix);

	visit(data, name, path);
	free(name);
}

static void offer_debug_file(const char *path, const char *build_id, cacheable_file_visitor *visit,
			     void *data)
{
	struct module module = { .path = path, .name = path_base_name(path), .build_id = build_id };
	const struct symbol_search search = { 0 };
	const struct elf_info *debug;
	struct module_files files;
	struct file_finder finder;

	file_finder_init(&finder, &search);
	finder.server.is_started = true; /* with nobody to ask */
	module_files_init(&files, &finder, &module);
	debug = files.main ? module_files_find_debug(&files) : NULL;
	if (debug && debug != files.main && !is_packaged_file(debug->path)) {
		char *whole = module_cache_path(build_id, "");

		if (whole && strcmp(debug->path, whole) != 0)
			offer(build_id, ".debug", debug->path, visit, data);
		free(whole);
	}
	module_files_deinit(&files);
	file_finder_deinit(&finder);
}

bool module_cache_is_on(void)
{
	return size_limit();
}

bool module_cache_wants(const char *path)
{
	return *path == '/' && !tracer_library_of(path) && !is_packaged_file(path);
}

void module_cache_find_files(const char *path, const char *build_id, cacheable_file_visitor *visit,
			     void *data)
{
	struct elf_info *file = elf_info_create(path);

	if (file && *file->build_id && (!*build_id || !strcmp(file->build_id, build_id))) {
		char *package = xformat("%s.dwp", path);

		/* The module itself goes last, and so is the last to be removed. */
		offer(file->build_id, ".dwp", package, visit, data);
		offer_debug_file(path, file->build_id, visit, data);
		offer(file->build_id, "", path, visit, data);
		free(package);
	}
	elf_info_destroy(file);
}
