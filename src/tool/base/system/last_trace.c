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
	char *folder = path_own_folder("XDG_STATE_HOME", ".local/state");
	char *path = folder ? xformat("%s/last-trace", folder) : NULL;

	free(folder);
	return path;
}

void last_trace_remember(const char *path)
{
	char *link = link_path();
	char *folder, *draft;

	if (!link)
		return;
	folder = path_parent(link);
	draft = xformat("%s.%d", link, (int) getpid());
	if (path_make_folders(folder) && !symlink(path, draft) && rename(draft, link))
		unlink(draft);
	free(draft);
	free(folder);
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
