/*
 * The session daemons that a recording uses. Each has a keeper: a process of ours, out of the
 * terminal's reach, that starts the daemon and cleans up after it when we close it or are killed.
 */
#ifndef SESSION_DAEMON_H
#define SESSION_DAEMON_H

#include <stdbool.h>
#include <sys/types.h>

struct daemon {
	char *home; /* NULL for the machine's root daemon */
	uid_t user; /* whom we talk to it as */
	pid_t keeper;
	int lifeline; /* a socket to the keeper, which acts when our end closes */
	int log;
};

/*
 * Starts a daemon that only programs given its home as LTTNG_HOME will find. What it writes under
 * output (or NULL) ends up ours. Ends the tool with a message on failure.
 */
void daemon_open_private(struct daemon *daemon, const char *output);

/*
 * Joins the root daemon, the only kind that can trace the kernel. Root starts it if none is
 * running. The named session does not outlive us. Returns false if we may not use it.
 */
bool daemon_open_system(struct daemon *daemon, const char *session_name);

/* Returns once nothing of ours is left in it. */
void daemon_close(struct daemon *daemon);

bool daemon_has_died(const struct daemon *daemon);

/* The last error that it printed, or NULL. The caller frees it. */
char *daemon_last_error(const struct daemon *daemon);

/* liblttng-ctl talks to this daemon until daemon_leave. */
void daemon_enter(const struct daemon *daemon);
void daemon_leave(void);

#endif
