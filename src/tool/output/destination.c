#include "tool/output/destination.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tool/system/path.h"
#include "tool/util/message.h"

static _Noreturn void fail(const struct destination *destination, int error)
{
	message_fatal("cannot write to %s: %s", destination->path ?: "the standard output",
		      strerror(error));
}

void destination_check(const struct destination *destination)
{
	char *folder;

	if (!destination->path || !access(destination->path, W_OK))
		return;
	if (errno != ENOENT)
		fail(destination, errno);
	folder = path_parent(destination->path);
	if (access(folder, W_OK))
		fail(destination, errno);
	free(folder);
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

FILE *destination_stream(struct destination *destination)
{
	if (destination->stream)
		return destination->stream;
	/* A closed pipe should still leave the exit status right, and no temporary files. */
	signal(SIGPIPE, SIG_IGN);
	destination->stream = destination->path ? fopen(destination->path, "we") : stdout;
	if (!destination->stream)
		fail(destination, errno);
	return destination->stream;
}

static bool has_no_reader(FILE *stream)
{
	struct pollfd state = { .fd = fileno(stream) };

	return poll(&state, 1, 0) == 1 && state.revents & (POLLERR | POLLHUP);
}

bool destination_close(struct destination *destination)
{
	FILE *stream = destination_stream(destination);
	int error = fflush(stream) ? errno : ferror(stream) ? EIO : 0;
	bool is_closed_pipe = error && has_no_reader(stream);

	if (destination->path && fclose(stream) && !error)
		error = errno;
	if (error && !is_closed_pipe)
		fail(destination, error);
	return !is_closed_pipe;
}
