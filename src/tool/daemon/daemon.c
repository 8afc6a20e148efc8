#include "tool/daemon/daemon.h"

#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <lttng/lttng.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool/daemon/identity.h"
#include "tool/daemon/supervisor.h"
#include "tool/system/child_process.h"
#include "tool/system/installation.h"
#include "tool/util/clock.h"
#include "tool/util/message.h"

#define TRACING_GROUP "tracing"

enum {
	START_MILLISECONDS = 60000
};

bool daemon_call_begin(struct daemon_call *call, const struct daemon *daemon)
{
	call->result = mmap(NULL, sizeof(*call->result), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (call->result == MAP_FAILED)
		message_fatal("out of memory");
	*call->result = -LTTNG_ERR_UNK;
	call->child = daemon->home ? -1 : process_fork();
	if (call->child > 0)
		return false;
	/* With no home to look in, liblttng-ctl cannot fall back on the user's own daemon. */
	setenv("LTTNG_HOME", daemon->home ? daemon->home : "/dev/null", 1);
	lttng_set_tracing_group(daemon->home ? NO_TRACING_GROUP : TRACING_GROUP);
	identity_borrow(daemon->user);
	return true;
}

int64_t daemon_call_end(struct daemon_call *call)
{
	int64_t result;

	if (!call->child)
		_exit(0);
	if (call->child > 0)
		process_wait(call->child);
	identity_restore();
	result = *call->result;
	munmap(call->result, sizeof(*call->result));
	return result;
}

/* The supervisor never writes, so the lifeline becomes readable only when it has finished. */
static bool supervisor_finishes_within(const struct daemon *daemon, int milliseconds)
{
	struct pollfd event = { daemon->lifeline, POLLIN, 0 };

	return poll(&event, 1, milliseconds) > 0;
}

void daemon_kill(const struct daemon *daemon)
{
	send(daemon->lifeline, "", 1, MSG_NOSIGNAL);
	while (!supervisor_finishes_within(daemon, -1))
		continue;
}

bool daemon_has_died(const struct daemon *daemon)
{
	return supervisor_finishes_within(daemon, 0);
}

bool daemon_has_consumer(const struct daemon *daemon)
{
	process_list all = process_descendants(NULL);
	bool has_supervisor = false, has_consumer = false;

	vector_for_each(parent, &all) {
		has_supervisor |= parent->pid == daemon->supervisor;
		for (size_t i = 0; parent->parent == daemon->supervisor && i < all.count; i++)
			has_consumer |= all.items[i].parent == parent->pid &&
					!all.items[i].is_zombie &&
					!strcmp(all.items[i].name, "lttng-consumerd");
	}
	vector_deinit(&all);
	/* Where /proc hides them all, we cannot tell. */
	return has_consumer || !has_supervisor;
}

char *daemon_last_error(const struct daemon *daemon)
{
	char *log = process_log_read(daemon->log), *rest = log, *last = NULL;

	for (char *line; (line = strsep(&rest, "\n"));) {
		/* LTTng 2.15 says this of every new session's buffer folder, and then makes it. */
		if (strstr(line, "Failed to initialize directory handle"))
			continue;
		/* Its answer to session_keep_metadata_fresh. */
		if (strstr(line, "reserved for the metadata channel"))
			continue;
		if (strstr(line, "Error: ") || strstr(line, "PERROR"))
			last = line;
	}
	last = last ? xstrdup(last) : NULL;
	free(log);
	return last;
}

static bool answers(const struct daemon *daemon)
{
	return DAEMON_CALL(daemon, lttng_session_daemon_alive()) == 1;
}

/* A program that came before this socket listens would run untraced. */
static bool takes_programs(const struct daemon *daemon)
{
	char *pattern = xformat("%s/.lttng/lttng-ust-sock-*", daemon->home);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	glob_t found;
	bool listens = !glob(pattern, 0, NULL, &found);

	if (listens) {
		snprintf(address.sun_path, sizeof(address.sun_path), "%s", found.gl_pathv[0]);
		listens = !connect(probe, (struct sockaddr *) &address, sizeof(address));
	}
	close(probe);
	globfree(&found);
	free(pattern);
	return listens;
}

/* LTTng's own way to say that it is ready is a signal, which could reach the wrong process. */
static bool await_start(const struct daemon *daemon)
{
	int64_t deadline = clock_milliseconds() + START_MILLISECONDS;

	while ((daemon->home && !takes_programs(daemon)) || !answers(daemon)) {
		if (supervisor_finishes_within(daemon, 1) || clock_milliseconds() > deadline)
			return false;
	}
	return true;
}

static _Noreturn void fail_to_start(struct daemon *daemon)
{
	char *error = daemon_last_error(daemon);

	daemon_close(daemon);
	message_fatal("lttng-sessiond did not start%s%s\nRun '" TOOL_NAME " doctor'.",
		      error ? ": " : ".", error ? error : "");
}

static char *require_program(void)
{
	char *program = installation_session_daemon();

	if (!program)
		message_fatal(
			"cannot find lttng-sessiond. Install it: sudo apt install lttng-tools");
	return program;
}

/* From LTTng 2.14 on, these would override LTTNG_HOME. */
static void forget_other_daemons(void)
{
	unsetenv("LTTNG_RUNDIR");
	unsetenv("LTTNG_UST_CTL_PATH");
	unsetenv("LTTNG_UST_APP_PATH");
}

/* Root's programs may change user, and must still reach the daemon's socket. */
static bool open_to_other_users(const struct daemon *daemon)
{
	char *run = xformat("%s/.lttng", daemon->home);
	bool done = !mkdir(run, 0700) && !chmod(run, 0711) && !chmod(daemon->home, 0711);

	/* Where this fails, so does the daemon's own change of user, with a better message. */
	if (done && !chown(run, daemon->user, (gid_t) -1))
		done = !chown(daemon->home, daemon->user, (gid_t) -1);
	free(run);
	return done;
}

void daemon_open_private(struct daemon *daemon, const char *output)
{
	char *program = require_program();

	/* The buffers go here too. Its path is short enough for sockets, and has no space. */
	*daemon = (struct daemon){ .is_private = true,
				   .home = xstrdup(SHARED_MEMORY_FOLDER "/" TOOL_NAME "-XXXXXX"),
				   .user = identity_of_private_daemon(),
				   .log = process_log_create() };
	if (!mkdtemp(daemon->home) || (getuid() == 0 && !open_to_other_users(daemon)))
		message_fatal("cannot make a folder in " SHARED_MEMORY_FOLDER
			      ", which LTTng needs for its buffers: %s",
			      strerror(errno));
	forget_other_daemons();
	supervisor_start(daemon, &(struct supervisor_orders){ .program = program,
							      .output = output,
							      .empty_folder = daemon->home });
	free(program);
	if (!await_start(daemon))
		fail_to_start(daemon);
}

bool daemon_open_shared(struct daemon *daemon, const struct shared_daemon_wish *wish)
{
	const struct group *tracing = getgrnam(TRACING_GROUP);
	const bool is_owner = wish->home || getuid() == 0;
	char *program = NULL;

	if (!is_owner && !(tracing && group_member(tracing->gr_gid)))
		return false;
	*daemon = (struct daemon){ .user = getuid(),
				   .home = wish->home ? xstrdup(wish->home) : NULL };
	forget_other_daemons();
	if (!answers(daemon)) {
		if (!is_owner)
			return false;
		program = require_program();
	}
	daemon->log = process_log_create();
	supervisor_start(daemon, &(struct supervisor_orders){ .program = program,
							      .empty_folder = wish->empty_folder,
							      .session_name = wish->session_name });
	free(program);
	if (await_start(daemon))
		return true;
	/* Another recording may have started one at the same moment. */
	for (int tries = 0; tries < 50 && !answers(daemon); tries++)
		poll(NULL, 0, 100);
	if (!answers(daemon))
		fail_to_start(daemon);
	daemon_close(daemon);
	return daemon_open_shared(daemon, wish);
}

void daemon_prepare_helper(const struct daemon *daemon)
{
	char *preload = installation_library(PACKAGE "/lttng-callstack-daemon.so");

	unsetenv("LD_PRELOAD");
	if (preload) {
		char *path = preloadable_path(preload, daemon->home);

		setenv("LD_PRELOAD", path, 1);
		free(path);
	}
	free(preload);
	setenv("LTTNG_HOME", daemon->home, 1);
}

void daemon_close(struct daemon *daemon)
{
	if (!daemon->supervisor)
		return;
	shutdown(daemon->lifeline, SHUT_WR);
	while (!supervisor_finishes_within(daemon, -1))
		continue;
	/* The supervisor of a shared daemon that others still use lives on. */
	waitpid(daemon->supervisor, NULL, daemon->is_private ? 0 : WNOHANG);
	close(daemon->lifeline);
	close(daemon->log);
	free(daemon->home);
	*daemon = (struct daemon){ 0 };
}
