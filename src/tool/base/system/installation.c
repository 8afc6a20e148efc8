/* SPDX-License-Identifier: MIT */
#include "tool/base/system/installation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/memory.h"
#include "tool/base/util/message.h"

static bool is_ours(const char *name)
{
	return strstr(name, "callstack");
}

/* The relative path from the configured bindir to libdir, such as "../lib". */
static char *way_to_libraries(void)
{
	const char *from = CONFIGURED_BINDIR "/", *to = CONFIGURED_LIBDIR "/";
	size_t shared = 0;
	char *way;

	for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
		if (from[i] == '/')
			shared = i + 1;
	}
	way = xstrdup(to + shared);
	for (from += shared; (from = strchr(from, '/')); from++) {
		char *longer = xformat("../%s", way);

		free(way);
		way = longer;
	}
	return way;
}

static char *file_in(const char *directory, const char *way, const char *name)
{
	char *indirect = xformat("%s/%s", directory, way);
	char *direct = realpath(indirect, NULL);
	char *path = direct ? xformat("%s/%s", direct, name) : NULL;

	free(direct);
	free(indirect);
	if (path && !access(path, R_OK))
		return path;
	free(path);
	return NULL;
}

static char *our_library(const char *name)
{
	char *tool = realpath("/proc/self/exe", NULL);
	char *directory = path_parent(tool ? tool : CONFIGURED_BINDIR "/");
	char *way = way_to_libraries();
	char *path = file_in(directory, ".libs", path_base_name(name));

	/* The build tree has programs outside .libs. */
	if (!path && !strstr(name, ".so"))
		path = file_in(directory, ".", path_base_name(name));
	if (!path)
		path = file_in(directory, way, name);
	if (!path)
		path = file_in(CONFIGURED_LIBDIR, ".", name);
	free(way);
	free(directory);
	free(tool);
	return path;
}

char *installation_library(const char *name)
{
	return is_ours(name) ? our_library(name) : file_in(LTTNG_UST_LIBDIR, ".", name);
}

const char *installation_library_cure(const char *name)
{
	if (is_ours(name))
		return "Run 'make install' again, and keep the prefix's bin and lib directories together.";
	return "Install lttng-ust 2.13 or later: sudo apt install liblttng-ust1";
}

char *installation_require_library(const char *name)
{
	char *path = installation_library(name);

	if (!path)
		message_error("cannot find %s. %s", name, installation_library_cure(name));
	return path;
}

bool is_preloadable_path(const char *path)
{
	return !strpbrk(path, " :$");
}

char *preloadable_path(const char *path, const char *directory)
{
	char *link;

	if (is_preloadable_path(path))
		return xstrdup(path);
	link = xformat("%s/%s", directory, path_base_name(path));
	if (!symlink(path, link) || errno == EEXIST)
		return link;
	message_error("cannot make a link in %s: %s", directory, strerror(errno));
	free(link);
	return NULL;
}

char *installation_session_daemon(void)
{
	char *path = path_find_program("lttng-sessiond");

	return path ? path : path_find_program(LTTNG_TOOLS_BINDIR "/lttng-sessiond");
}
