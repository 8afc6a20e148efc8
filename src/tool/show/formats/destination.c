/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/destination.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/strings.h"

void destination_fail(struct destination *destination, const char *message)
{
	destination->failure = destination->failure ?: xstrdup(message);
}

static void fail(struct destination *destination, int error)
{
	if (!destination->failure)
		destination->failure =
			xformat("cannot write to %s: %s",
				destination->path ?: "the standard output", strerror(error));
}

void destination_check(struct destination *destination)
{
	char *copy;

	if (!destination->path || !access(destination->path, W_OK))
		return;
	if (errno != ENOENT)
		fail(destination, errno);
	copy = xstrdup(destination->path);
	if (access(dirname(copy), W_OK))
		fail(destination, errno);
	free(copy);
}

bool destination_may_be_directory(const struct destination *destination)
{
	DIR *listing = opendir(destination->path);
	bool is_empty = listing || errno == ENOENT;

	for (const struct dirent *entry; listing && (entry = readdir(listing));)
		is_empty &= !strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..");
	if (listing)
		closedir(listing);
	return is_empty;
}

bool destination_is_terminal(const struct destination *destination)
{
	return !destination->path && isatty(STDOUT_FILENO);
}

bool destination_is_file(const struct destination *destination)
{
	struct stat status;

	return destination->path || (!fstat(STDOUT_FILENO, &status) && S_ISREG(status.st_mode));
}

static void narrow_mode(int file, const char *trace)
{
	struct stat status;

	if (trace && !fstat(file, &status) && S_ISREG(status.st_mode) && !status.st_size)
		fchmod(file, status.st_mode & path_mode_like(trace, status.st_gid));
}

/* Whoever opened a new file before its mode was narrowed could go on reading it. */
static FILE *open_file(const struct destination *destination)
{
	const mode_t mode =
		destination->trace ? path_mode_like(destination->trace, getegid()) : ACCESSPERMS;
	const int file = open(destination->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
			      DEFFILEMODE & mode);

	return file < 0 ? NULL : fdopen(file, "w");
}

FILE *destination_stream(struct destination *destination)
{
	if (destination->stream || destination->is_directory)
		return destination->stream;
	/* A closed pipe should still leave the exit status right, and no temporary files. */
	signal(SIGPIPE, SIG_IGN);
	destination->stream = destination->path ? open_file(destination) : stdout;
	if (!destination->stream) {
		fail(destination, errno);
		destination->stream = fopencookie(NULL, "r", (cookie_io_functions_t){ 0 });
	} else if (destination->path || destination->is_whole_file)
		narrow_mode(fileno(destination->stream), destination->trace);
	/* Only one thread writes, and a lock for each small piece would double the time of view. */
	__fsetlocking(destination->stream, FSETLOCKING_BYCALLER);
	return destination->stream;
}

static bool has_no_reader(FILE *stream)
{
	struct pollfd state = { .fd = fileno(stream) };

	return poll(&state, 1, 0) == 1 && state.revents & (POLLERR | POLLHUP);
}

static bool close_stream(struct destination *destination)
{
	FILE *stream = destination_stream(destination);
	int error = fflush(stream) ? errno : ferror(stream) ? EIO : 0;
	bool is_closed_pipe = error && !destination->failure && has_no_reader(stream);

	if (destination->path && fclose(stream) && !error)
		error = errno;
	if (error && !is_closed_pipe)
		fail(destination, error);
	return !is_closed_pipe;
}

bool destination_close(struct destination *destination)
{
	return destination->is_directory || close_stream(destination);
}
