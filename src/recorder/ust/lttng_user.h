/* SPDX-License-Identifier: MIT */
/*
 * With --snapshot and --lossy, all of one user's processes share LTTng's buffers. A process that
 * becomes another user must not go on reading those of the last.
 *
 * lttng-ust gives its buffers up, and registers again at once, when it fails to read the daemon's
 * next command. So we make that read fail. If we closed the socket, it would wait for a new daemon.
 */
#ifndef RECORDER_UST_LTTNG_USER_H
#define RECORDER_UST_LTTNG_USER_H

#include <stdbool.h>
#include <sys/un.h>

struct lttng_rejoining {
	int socket;
	struct sockaddr_un daemon;
	bool has_other_threads;
};

/* If it returns true, interrupt every thread, as libc does to change ids, and then call the next.
 */
bool lttng_rejoining_begin(struct lttng_rejoining *rejoining);

/* Waits until the process has the new user's buffers. Tells record if events may be missing. */
void lttng_rejoining_end(const struct lttng_rejoining *rejoining);

#endif
