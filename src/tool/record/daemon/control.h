/* SPDX-License-Identifier: MIT */
/* Creates and controls one LTTng session on one daemon, through liblttng-ctl. */
#ifndef TOOL_RECORD_DAEMON_CONTROL_H
#define TOOL_RECORD_DAEMON_CONTROL_H

#include <sys/types.h>

#include "tool/record/daemon/daemon.h"
#include "tool/record/plan/plan.h"

struct session {
	struct daemon daemon;
	const struct request *request;
	char *name;
	char *output;	      /* its directory, or NULL with a URL */
	char *daemons_output; /* the same, as the daemon can reach it */
	bool in_kernel;
	bool has_buffers_per_process;
};

/* The directory of a private session's buffer files. The caller frees it. */
char *session_buffer_directory(const struct session *session);

/*
 * These two print an error and return false on failure. A session gets the plan's channels of its
 * own domain. extra_filter (or NULL) is for the rules that have no filter.
 */
bool session_create(const struct session *session, const struct plan *plan,
		    const char *extra_filter);
bool session_start(const struct session *session);

/* The rest return false if the daemon refuses, and print nothing unless noted. */
/*
 * Has LTTng write the metadata on a timer, and not only when a process, a chunk or the session
 * ends. LTTng 2.16 refuses.
 */
bool session_keep_metadata_fresh(const struct session *session);
bool session_stop(const struct session *session);
/* For a private daemon that may be stuck, and is killed if it takes more than a second. */
void session_try_to_stop(const struct session *session);
/* Starts and stops a stopped session, to flush the events that were committed after the stop. */
bool session_flush(const struct session *session);
bool session_is_draining(const struct session *session);
/* Prints an error on failure. */
bool session_snapshot(const struct session *session);
/* Begins a new chunk without waiting. Fails while the previous rotation is unfinished. */
bool session_rotate(const struct session *session);
/* Has LTTng stop the session once so many bytes have been written, to a disk or a relay. */
bool session_limit_size(const struct session *session, uint64_t bytes);
bool session_is_recording(const struct session *session);
bool session_resume(const struct session *session);

/* Whether the process's lttng-ust has registered with the session's daemon. */
bool session_can_reach(const struct session *session, pid_t pid);

/* After the first call, the session records only the pids given here. A pid of 0 adds none. */
bool session_track(const struct session *session, pid_t pid);
uint64_t session_lost_events(const struct session *session);
/* Waits at most that long for LTTng to close the trace. */
bool session_destroy(const struct session *session, int milliseconds);

#endif
