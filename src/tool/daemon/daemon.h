/*
 * The session daemons that a recording uses. Each has a supervisor: a process of ours, out of the
 * terminal's reach, that starts the daemon and cleans up after it when we close it or are killed.
 */
#ifndef TOOL_DAEMON_DAEMON_H
#define TOOL_DAEMON_DAEMON_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct daemon {
	char *home; /* NULL for the machine's root daemon */
	bool is_private;
	uid_t user; /* whom we talk to it as */
	pid_t supervisor;
	int lifeline; /* a socket to the supervisor, which acts when our end closes */
	int log;
};

/*
 * Starts a daemon that only programs given its home as LTTNG_HOME will find. What it writes under
 * output (or NULL) ends up ours. Ends the tool with a message on failure.
 */
void daemon_open_private(struct daemon *daemon, const char *output);

struct shared_daemon_wish {
	const char *session_name; /* this session does not outlive us */
	const char *home;	  /* that of a user's daemon, or NULL for root's */
	const char *empty_folder; /* if we start it for user space alone, it loads no sessions; or
				     NULL */
};

/*
 * Joins a daemon that other programs may use too, such as root's, which alone can trace the kernel.
 * Its owner starts it if it is not running. Returns false if we may not use it.
 */
bool daemon_open_shared(struct daemon *daemon, const struct shared_daemon_wish *wish);

/* Gives the next program that we run the library and the home that a private daemon has. */
void daemon_prepare_helper(const struct daemon *daemon);

/* Returns once nothing of ours is left in it. */
void daemon_close(struct daemon *daemon);

/* Ends a private daemon that cannot end in good order, and waits until all of it is gone. */
void daemon_kill(const struct daemon *daemon);

bool daemon_has_died(const struct daemon *daemon);

/* Whether a private daemon's consumer daemon is running. */
bool daemon_has_consumer(const struct daemon *daemon);

/* The last error that it printed, or NULL. The caller frees it. */
char *daemon_last_error(const struct daemon *daemon);

/*
 * Evaluates an integer expression with liblttng-ctl talking to this daemon. Once that library has
 * reached the root daemon it cannot be led away again, so for that one this happens in a child
 * process, and only the result comes back.
 */
#define DAEMON_CALL(daemon, expression) \
	({ \
		struct daemon_call call_; \
		if (daemon_call_begin(&call_, daemon)) \
			*call_.result = (expression); \
		daemon_call_end(&call_); \
	})

struct daemon_call {
	pid_t child; /* 0 in the child, and -1 if there is none */
	int64_t *result;
};

bool daemon_call_begin(struct daemon_call *call, const struct daemon *daemon);
int64_t daemon_call_end(struct daemon_call *call);

#endif
