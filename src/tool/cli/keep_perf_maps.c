#include "tool/cli/keep_perf_maps.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/trace/perf_maps.h"
#include "tool/trace/source.h"
#include "tool/util/message.h"

struct map_keeper {
	const char *trace;
	time_t since;
	uint64_t pid_namespace; /* ours; a pid of another says nothing about our /tmp */
	struct hash_map seen_pids;
};

static bool tells_of_processes(void *data, struct channel_layout *channel)
{
	(void) data;
	return channel->kinds >> EVENT_PROCESS & 1;
}

static bool copy(int in, const char *path)
{
	int out = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	ssize_t left = LARGEST_PERF_MAP, sent = 0;

	if (out < 0)
		return false;
	while (left && (sent = sendfile(out, in, NULL, left)) > 0)
		left -= sent;
	return !close(out) && sent >= 0;
}

/* Anyone can put a file in /tmp, and an earlier process may have had the pid. */
static void keep_map(const struct map_keeper *keeper, long long pid)
{
	char *from = xformat("/tmp/" PERF_MAP_NAME, pid);
	char *to = xformat("%s/." PERF_MAP_NAME, keeper->trace, pid);
	int in = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (in >= 0 && !fstat(in, &status) && S_ISREG(status.st_mode) && status.st_nlink == 1 &&
	    (status.st_uid == geteuid() || !geteuid()) && status.st_mtime >= keeper->since) {
		if (!copy(in, to))
			message_warning(
				"cannot copy %s, which names generated code: %s. Copy it to %s.",
				from, strerror(errno), to);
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

static bool note_process(void *data, const struct source_event *event)
{
	struct map_keeper *keeper = data;
	uint64_t pid = source_number(event, ROLE_PID, 0);

	if (event->layout->kind == EVENT_PROCESS &&
	    source_number(event, ROLE_PID_NAMESPACE, 0) == keeper->pid_namespace &&
	    !(*hash_map_slot(&keeper->seen_pids, pid))++)
		keep_map(keeper, (long long) pid);
	return true;
}

void keep_perf_maps_of(const char *trace, time_t since)
{
	struct stat own;
	struct map_keeper keeper = {
		trace, since, stat("/proc/self/ns/pid", &own) ? 0 : own.st_ino, { 0 }
	};
	struct source_listener listener = { .channel = tells_of_processes,
					    .event = note_process,
					    .data = &keeper };
	struct trace_health health = { 0 };

	/* Whoever reads the trace is told what is wrong with it. */
	free(source_read(trace, &listener, &health));
	trace_health_deinit(&health);
	hash_map_deinit(&keeper.seen_pids);
}
