/* SPDX-License-Identifier: MIT */
#include "tool/record/run/copy_perf_maps.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/util/message.h"
#include "tool/read/files/trace_files.h"
#include "tool/read/trace/perf_maps.h"

static bool copy(int in, const char *path)
{
	int out = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, TRACE_FILE_MODE);
	ssize_t left = LARGEST_PERF_MAP, sent = 0;

	if (out < 0)
		return false;
	while (left && (sent = sendfile(out, in, NULL, left)) > 0)
		left -= sent;
	return !close(out) && sent >= 0;
}

/* Anyone can put a file in /tmp. Returns -1 unless it is a recorded user's own. */
static int open_map(const char *path, const identity_list *users, struct stat *ret_status)
{
	if (lstat(path, ret_status))
		return -1;
	vector_for_each(owner, users) {
		int file = owner->user == ret_status->st_uid
				   ? identity_open_file(*owner, path, O_NOFOLLOW)
				   : -1;

		if (file < 0)
			continue;
		if (!fstat(file, ret_status) && ret_status->st_uid == owner->user &&
		    ret_status->st_nlink == 1)
			return file;
		close(file);
	}
	return -1;
}

void copy_perf_map(const char *trace, int pid, const identity_list *users, time_t since)
{
	char *from = xformat("/tmp/" PERF_MAP_NAME, (long long) pid);
	char *to = xformat("%s/." PERF_MAP_NAME, trace, (long long) pid);
	struct stat status;
	int in = open_map(from, users, &status);

	/* An earlier process may have had the pid. */
	if (in >= 0 && status.st_mtime >= since) {
		if (!copy(in, to))
			message_warning(
				"cannot copy %s, which names generated code: %s. Copy it into the trace as %s.",
				from, strerror(errno), strrchr(to, '/') + 1);
		else if (status.st_size > LARGEST_PERF_MAP)
			message_warning(
				"only the first %d MiB of %s are kept, so later code has no names. Record for a shorter time.",
				LARGEST_PERF_MAP >> 20, from);
	}
	if (in >= 0)
		close(in);
	free(to);
	free(from);
}
