/* SPDX-License-Identifier: MIT */
/*
 * The recorded processes have named these files, and may have put anything there. So the files are
 * found, parsed and opened with the rights of a recorded user, and with root's only if no other
 * user was recorded.
 */
#include "tool/record/run/cache_modules.h"

#include <unistd.h>

#include "tool/symbol/module_cache.h"

enum {
	/* A user can stop a process of their own, or serve a file system that never answers. */
	SEARCH_MILLISECONDS = 30 * 1000
};

/* Writes two NUL-terminated strings: the name in the cache, and the path. */
static void tell_file(void *out, const char *name, const char *path)
{
	fprintf(out, "%s%c%s%c", name, '\0', path, '\0');
}

static void find_files(FILE *out, const void *data)
{
	const string_list *modules = data;

	vector_for_each(module, modules) {
		char *path = *module, *build_id = strsep(&path, " ");

		module_cache_find_files(path, build_id, tell_file, out);
	}
}

static void cache_as(struct identity user, const string_list *modules)
{
	size_t size = 0;
	char *files = identity_run(user, find_files, modules, SEARCH_MILLISECONDS, &size);

	for (size_t at = 0, path; at < size && (path = at + strlen(files + at) + 1) < size;
	     at = path + strlen(files + path) + 1) {
		const int file = identity_open_file(user, files + path, 0);

		if (file >= 0) {
			module_cache_store(file, files + at);
			close(file);
		}
	}
	free(files);
}

void cache_modules_of(const struct outcome *outcome)
{
	string_list wanted = { 0 };

	vector_for_each(module, &outcome->modules) {
		const char *path = strchr(*module, ' ');

		if (path && path > *module && module_cache_wants(path + 1))
			vector_push(&wanted, xstrdup(*module));
	}
	vector_for_each(file, &outcome->replaced_files)
		vector_push(&wanted, xformat(" /proc/self/fd/%d", *file));
	vector_for_each(user, &outcome->users) {
		if (wanted.count && module_cache_is_on() &&
		    (user->user || outcome->users.count == 1))
			cache_as(*user, &wanted);
	}
	strings_deinit(&wanted);
}
