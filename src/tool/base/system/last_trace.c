/* SPDX-License-Identifier: MIT */
#include "tool/base/system/last_trace.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/memory.h"
#include "tool/base/util/message.h"

/* A symbolic link holds any path, and is replaced in one step. */
static char *link_path(void)
{
	char *directory = path_own_directory("XDG_STATE_HOME", ".local/state");
	char *path = directory ? xformat("%s/last-trace", directory) : NULL;

	free(directory);
	return path;
}

void last_trace_remember(const char *path)
{
	char *link = link_path();
	char *directory, *draft;

	if (!link)
		return;
	directory = path_parent(link);
	draft = xformat("%s.%d", link, (int) getpid());
	if (path_make_directories(directory) && !symlink(path, draft) && rename(draft, link))
		unlink(draft);
	free(draft);
	free(directory);
	free(link);
}

char *last_trace_path(void)
{
	char *link = link_path();
	char target[PATH_MAX];
	ssize_t length = link ? readlink(link, target, sizeof(target)) : -1;

	free(link);
	return length > 0 ? xstrndup(target, length) : NULL;
}
