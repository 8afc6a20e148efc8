/* The process that looks after one daemon: see daemon.h. */
#ifndef SESSION_KEEPER_H
#define SESSION_KEEPER_H

#include "session/daemon.h"

/* Members of the tracing group would otherwise be sent to the root daemon. */
#define NO_TRACING_GROUP "lttng-callstack-private"

struct keeper_orders {
	const char *program;	  /* the daemon to start, or NULL if it is running */
	const char *output;	  /* for a private daemon; or NULL */
	const char *session_name; /* for the root daemon */
};

/* Sets daemon->keeper and daemon->lifeline. */
void keeper_start(struct daemon *daemon, const struct keeper_orders *orders);

#endif
