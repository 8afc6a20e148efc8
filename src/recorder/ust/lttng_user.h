/* SPDX-License-Identifier: MIT */
/*
 * Moves lttng-ust to the new user's buffers after a change of user. With --snapshot and --lossy,
 * all processes of one user share LTTng's buffers, and a process must not keep access to those of
 * its previous user.
 *
 * When lttng-ust fails to read the daemon's next command, it drops its buffers and registers again
 * at once. So we make its socket non-blocking and interrupt the read. If we closed the socket
 * instead, lttng-ust would wait for a new daemon.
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

/*
 * If this returns true, interrupt every thread, as libc does to change ids. Then call
 * lttng_rejoining_end.
 */
bool lttng_rejoining_begin(struct lttng_rejoining *rejoining);

/*
 * Waits until the process has the new user's buffers. Reports to record if events may be missing.
 */
void lttng_rejoining_end(const struct lttng_rejoining *rejoining);

#endif
