/* SPDX-License-Identifier: MIT */
/*
 * The session daemons that a recording uses. Each has a supervisor: a process of ours, out of the
 * terminal's reach, that starts the daemon and cleans up after it when we close it or are killed.
 */
#ifndef TOOL_RECORD_DAEMON_DAEMON_H
#define TOOL_RECORD_DAEMON_DAEMON_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/base/system/identity.h"

struct daemon {
	char *home; /* NULL for the machine's root daemon */
	bool is_private;
	struct identity identity; /* the identity with which we call it */
	pid_t supervisor;
	int lifeline; /* a socket to the supervisor, which acts when our end closes */
	int log;
	off_t log_size; /* when it was last searched */
	bool has_failed_to_write;
};

/* A private daemon's only path to the trace, so that no rename or symlink can redirect it. */
#define DAEMONS_DIRECTORY "/proc/self/cwd"

/* Relative to a private daemon's home. */
#define BUFFERS_DIRECTORY "buffers"

struct private_daemon_wish {
	int directory; /* open, for the trace; or -1 */
	/* The supervisor calls this in the directory, after the daemon and we have finished. */
	void (*clean_up)(const void *data);
	const void *data;
	bool admits_only_descendants;
};

/*
 * Starts a daemon that a program finds only if LTTNG_HOME is the daemon's home. Prints an error and
 * returns false on failure.
 */
bool daemon_open_private(struct daemon *daemon, const struct private_daemon_wish *wish);

struct shared_daemon_wish {
	const char *session_name; /* this session does not outlive us */
	const char *home;	  /* that of a user's daemon, or NULL for root's */
	/* If set, a daemon that we start loads no sessions or kernel modules. */
	const char *empty_directory;
};

enum daemon_opening {
	DAEMON_OPENED,
	DAEMON_FORBIDDEN, /* we may not use this daemon; nothing has been printed */
	DAEMON_FAILED,	  /* an error has been printed */
};

/*
 * Connects to a daemon that other programs may use too, such as root's, which alone can trace the
 * kernel. If the daemon is not running and we are its owner, this starts it.
 */
enum daemon_opening daemon_open_shared(struct daemon *daemon,
				       const struct shared_daemon_wish *wish);

/*
 * For a child that is about to run a private daemon, or a program of ours beside it. Gives up our
 * privileges, and sets the library and the home. Returns the path to run, or NULL with errno set.
 */
char *daemon_prepare_helper(const struct daemon *daemon, const char *program, bool is_ours);

/* Destroys our session in a shared daemon, or ends a private one, and waits for that. */
void daemon_close(struct daemon *daemon);

/* Kills a private daemon and its consumer, and waits until they are gone. */
void daemon_kill(const struct daemon *daemon);

bool daemon_has_died(const struct daemon *daemon);

/* Whether a private daemon's consumer daemon is running. */
bool daemon_has_consumer(const struct daemon *daemon);

/* How much the consumer has written, to files and to sockets. 0 if that is not known. */
uint64_t daemon_bytes_written(const struct daemon *daemon);

/*
 * Whether the consumer has failed to write events, to the disk or to a relay. The daemons then drop
 * the events and still report success, so this searches their log.
 */
bool daemon_has_failed_to_write(struct daemon *daemon);

/* Whether a channel could not be made for some process, which cannot notice that itself. */
bool daemon_has_failed_to_make_buffers(const struct daemon *daemon);

/* The last error that it printed, or NULL. The caller frees it. */
char *daemon_last_error(const struct daemon *daemon);

/*
 * Evaluates an integer expression with liblttng-ctl connected to this daemon. Once that library has
 * reached root's daemon, it never uses another. So for a shared daemon the expression runs in a
 * child process, and only its value comes back. If the daemon does not answer in time, the value is
 * negative, and a private daemon is killed.
 */
#define DAEMON_CALL(daemon, expression) DAEMON_CALL_WITHIN(daemon, 0, expression)
/* For what may take longer than usual. */
#define DAEMON_CALL_WITHIN(daemon, seconds, expression) \
	({ \
		struct daemon_call call_; \
		if (daemon_call_begin(&call_, daemon, seconds)) \
			*call_.result = (expression); \
		daemon_call_end(&call_); \
	})

struct daemon_call {
	const struct daemon *daemon;
	pid_t child; /* 0 in the child, and -1 if there is none */
	int64_t *result;
};

bool daemon_call_begin(struct daemon_call *call, const struct daemon *daemon, int seconds);
int64_t daemon_call_end(struct daemon_call *call);

/* Undoes our changes to LTTNG_HOME and its kin, which the command must get as the user set them. */
void daemon_restore_users_settings(void);

#endif
