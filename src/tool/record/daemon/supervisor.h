/* SPDX-License-Identifier: MIT */
/* The process that looks after one daemon: see daemon.h. */
#ifndef TOOL_RECORD_DAEMON_SUPERVISOR_H
#define TOOL_RECORD_DAEMON_SUPERVISOR_H

#include "tool/record/daemon/daemon.h"

/*
 * Members of the tracing group would otherwise be sent to the root daemon. Each call looks the name
 * up, and one that no group can have is refused at once.
 */
#define NO_TRACING_GROUP "lttng-callstack:none"

/* For a private daemon: the pid from which every process that registers must descend. */
#define ANCESTOR_VARIABLE "LTTNG_CALLSTACK_ANCESTOR"

struct supervisor_orders {
	const char *program;			/* the daemon to start, or NULL if it is running */
	const struct private_daemon_wish *wish; /* or NULL */
	const char *empty_directory; /* for a daemon that is to trace no kernel; or NULL */
	const char *session_name;    /* for a shared daemon */
};

/* Sets daemon->supervisor and daemon->lifeline. Prints an error and returns false on failure. */
bool supervisor_start(struct daemon *daemon, const struct supervisor_orders *orders);

#endif
