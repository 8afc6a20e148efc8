/* SPDX-License-Identifier: MIT */
#include "tool/record/daemon/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <lttng/lttng.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/record/daemon/supervisor.h"

#define TRACING_GROUP "tracing"

enum {
	START_MILLISECONDS = 60000,
	/* A daemon waits for a program that does not answer: ours for 30 s, and others for 5 s. */
	PRIVATE_CALL_SECONDS = 40,
	SHARED_CALL_SECONDS = 10,
	CLOSING_MILLISECONDS = 3000,
	RETRY_MILLISECONDS = 200,
};

/* From LTTng 2.14 on, the other three would override LTTNG_HOME. */
static const char *const daemon_variables[] = { "LTTNG_HOME", "LTTNG_RUNDIR", "LTTNG_UST_CTL_PATH",
						"LTTNG_UST_APP_PATH" };
static const char *users_settings[ARRAY_SIZE(daemon_variables)];
static bool has_users_settings;

static void remember_users_settings(void)
{
	for (size_t i = 0; !has_users_settings && i < ARRAY_SIZE(daemon_variables); i++)
		users_settings[i] = getenv(daemon_variables[i]);
	has_users_settings = true;
}

void daemon_restore_users_settings(void)
{
	for (size_t i = 0; has_users_settings && i < ARRAY_SIZE(daemon_variables); i++) {
		if (users_settings[i])
			setenv(daemon_variables[i], users_settings[i], 1);
		else
			unsetenv(daemon_variables[i]);
	}
}

/* Of the private daemon that is being called. */
static volatile int called_lifeline, called_log;
/* The supervisors of shared daemons that have failed to answer, and are not asked again. */
static VECTOR(pid_t) silent_daemons;

static void kill_called_daemon(int number)
{
	static const char line[] = "Error: lttng-sessiond did not answer in time\n";

	(void) number;
	(void) !write(called_log, line, sizeof(line) - 1);
	send(called_lifeline, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* The signal is one that record does not pass on to the command. 0 seconds cancels it. */
static void set_watchdog(const struct daemon *daemon, int seconds)
{
	static bool has_timer;
	static timer_t timer;

	called_lifeline = daemon->lifeline;
	called_log = daemon->log;
	if (!has_timer) {
		sigaction(SIGVTALRM,
			  &(struct sigaction){ .sa_handler = kill_called_daemon,
					       .sa_flags = SA_RESTART },
			  NULL);
		has_timer = !timer_create(CLOCK_MONOTONIC,
					  &(struct sigevent){ .sigev_notify = SIGEV_SIGNAL,
							      .sigev_signo = SIGVTALRM },
					  &timer);
	}
	if (has_timer)
		timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_sec = seconds }, NULL);
}

static bool is_silent(const struct daemon *daemon)
{
	vector_for_each(supervisor, &silent_daemons) {
		if (*supervisor == daemon->supervisor)
			return true;
	}
	return false;
}

static void end_child_after(int seconds)
{
	sigset_t signals;

	sigfillset(&signals);
	sigdelset(&signals, SIGALRM);
	sigprocmask(SIG_SETMASK, &signals, NULL);
	signal(SIGALRM, SIG_DFL);
	alarm(seconds);
}

bool daemon_call_begin(struct daemon_call *call, const struct daemon *daemon, int seconds)
{
	*call = (struct daemon_call){ daemon, -1,
				      mmap(NULL, sizeof(*call->result), PROT_READ | PROT_WRITE,
					   MAP_SHARED | MAP_ANONYMOUS, -1, 0) };
	if (call->result == MAP_FAILED)
		out_of_memory();
	*call->result = -LTTNG_ERR_UNK;
	if (is_silent(daemon) || (!daemon->is_private && (call->child = process_fork())))
		return false;
	if (daemon->is_private)
		set_watchdog(daemon, seconds ?: PRIVATE_CALL_SECONDS);
	else
		end_child_after(seconds ?: SHARED_CALL_SECONDS);
	remember_users_settings();
	/* With no home to look in, liblttng-ctl cannot fall back on the user's own daemon. */
	setenv("LTTNG_HOME", daemon->home ? daemon->home : "/dev/null", 1);
	lttng_set_tracing_group(daemon->home ? NO_TRACING_GROUP : TRACING_GROUP);
	return identity_borrow(daemon->identity);
}

int64_t daemon_call_end(struct daemon_call *call)
{
	int64_t result;

	if (!call->child)
		_exit(0);
	if (call->child > 0 && process_wait(call->child) == 128 + SIGALRM &&
	    call->daemon->supervisor)
		vector_push(&silent_daemons, call->daemon->supervisor);
	identity_restore();
	if (call->daemon->is_private)
		set_watchdog(call->daemon, 0);
	result = *call->result;
	munmap(call->result, sizeof(*call->result));
	return result;
}

/* The supervisor never writes, so the lifeline is readable only once it has finished. */
static bool supervisor_finishes_within(const struct daemon *daemon, int milliseconds)
{
	return descriptor_await(daemon->lifeline, POLLIN, milliseconds);
}

/* A process that waits for a disk cannot be killed until the disk answers. */
static bool await_supervisor(const struct daemon *daemon, int milliseconds)
{
	for (int waited = 0; waited < milliseconds; waited += RETRY_MILLISECONDS) {
		if (supervisor_finishes_within(daemon, RETRY_MILLISECONDS))
			return true;
		process_continue_child(daemon->supervisor);
	}
	return false;
}

void daemon_kill(const struct daemon *daemon)
{
	send(daemon->lifeline, "", 1, MSG_NOSIGNAL);
	await_supervisor(daemon, CLOSING_MILLISECONDS);
}

bool daemon_has_died(const struct daemon *daemon)
{
	process_continue_child(daemon->supervisor);
	return supervisor_finishes_within(daemon, 0);
}

/* Returns its pid; 0 if there is none; or -1 where /proc hides them all, and we cannot tell. */
static pid_t find_consumer(const struct daemon *daemon)
{
	process_list all = process_descendants(NULL);
	bool has_supervisor = false;
	pid_t consumer = 0;

	vector_for_each(parent, &all) {
		has_supervisor |= parent->pid == daemon->supervisor;
		for (size_t i = 0; parent->parent == daemon->supervisor && i < all.count; i++) {
			if (all.items[i].parent == parent->pid && !all.items[i].is_zombie &&
			    !strcmp(all.items[i].name, "lttng-consumerd"))
				consumer = all.items[i].pid;
		}
	}
	vector_deinit(&all);
	return has_supervisor ? consumer : -1;
}

bool daemon_has_consumer(const struct daemon *daemon)
{
	return find_consumer(daemon);
}

uint64_t daemon_bytes_written(const struct daemon *daemon)
{
	const pid_t consumer = find_consumer(daemon);
	uint64_t bytes;

	if (!identity_borrow(daemon->identity))
		return 0;
	bytes = strtoull(proc_line(proc_path(consumer, "io").text, "wchar:").text, NULL, 10);
	identity_restore();
	return bytes;
}

bool daemon_has_failed_to_write(struct daemon *daemon)
{
	struct stat status;
	char *log;

	if (daemon->has_failed_to_write || fstat(daemon->log, &status) ||
	    status.st_size == daemon->log_size)
		return daemon->has_failed_to_write;
	daemon->log_size = status.st_size;
	log = process_log_read(daemon->log);
	daemon->has_failed_to_write =
		strstr(log, "Cleaning up relayd") || strstr(log, "Error consuming subbuffer");
	free(log);
	return daemon->has_failed_to_write;
}

bool daemon_has_failed_to_make_buffers(const struct daemon *daemon)
{
	char *log = process_log_read(daemon->log);
	const bool has_failed =
		strstr(log, "Error creating UST channel") || strstr(log, "UST channel on consumer");

	free(log);
	return has_failed;
}

char *daemon_last_error(const struct daemon *daemon)
{
	char *log = process_log_read(daemon->log), *rest = log, *last = NULL;

	for (char *line; (line = strsep(&rest, "\n"));) {
		/*
		 * LTTng 2.15 says this of every new session's buffer directory, and then makes it.
		 */
		if (strstr(line, "Failed to initialize directory handle"))
			continue;
		/* This is the daemon's refusal of session_keep_metadata_fresh. */
		if (strstr(line, "reserved for the metadata channel"))
			continue;
		if (strstr(line, "Error: ") || strstr(line, "PERROR") || strstr(line, "Assertion"))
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

/* Polls, since LTTng announces its readiness by a signal, which could reach the wrong process. */
static bool await_start(const struct daemon *daemon)
{
	int64_t deadline = clock_milliseconds() + START_MILLISECONDS;

	while ((daemon->home && !takes_programs(daemon)) || !answers(daemon)) {
		if (supervisor_finishes_within(daemon, 1) || clock_milliseconds() > deadline)
			return false;
	}
	return true;
}

static void fail_to_start(struct daemon *daemon)
{
	char *error = daemon_last_error(daemon);

	daemon_close(daemon);
	message_error("lttng-sessiond did not start%s%s\nRun '" TOOL_NAME " doctor'.",
		      error ? ": " : ".", error ? error : "");
	free(error);
}

static char *require_program(void)
{
	char *program = installation_session_daemon();

	if (!program)
		message_error(
			"cannot find lttng-sessiond. Install it: sudo apt install lttng-tools");
	return program;
}

static void forget_other_daemons(void)
{
	remember_users_settings();
	for (size_t i = 1; i < ARRAY_SIZE(daemon_variables); i++)
		unsetenv(daemon_variables[i]);
}

/* The home is ours, since the command may load libraries through links there. */
static bool make_daemons_directory(const struct daemon *daemon, const char *name)
{
	char *path = xformat("%s/%s", daemon->home, name);
	bool is_made = !mkdir(path, 0700) &&
		       (getuid() || !chown(path, daemon->identity.user, daemon->identity.group));

	free(path);
	return is_made;
}

/* The buffers go in the home too. Its path is short enough for sockets, and has no space. */
static bool make_home(struct daemon *daemon)
{
	daemon->home = xstrdup(SHARED_MEMORY_DIRECTORY "/" TOOL_NAME "-XXXXXX");
	if (mkdtemp(daemon->home) && !chmod(daemon->home, 0711) &&
	    make_daemons_directory(daemon, ".lttng") &&
	    make_daemons_directory(daemon, BUFFERS_DIRECTORY))
		return true;
	if (errno == EINVAL)
		return message_failure(
			"root needs a second user id for a private daemon, and cannot take %u.",
			(unsigned) daemon->identity.user);
	return message_failure("cannot make a directory in " SHARED_MEMORY_DIRECTORY
			       ", which LTTng needs for its buffers: %s",
			       strerror(errno));
}

/* Frees what the struct holds, whether or not the daemon got as far as a supervisor. */
static void release(struct daemon *daemon)
{
	if (daemon->is_private && !daemon->supervisor && daemon->home)
		path_remove_at(AT_FDCWD, daemon->home);
	if (daemon->log >= 0)
		close(daemon->log);
	free(daemon->home);
	*daemon = (struct daemon){ 0 };
}

bool daemon_open_private(struct daemon *daemon, const struct private_daemon_wish *wish)
{
	char *program = require_program();

	*daemon =
		(struct daemon){ .is_private = true, .identity = identity_of_daemons(), .log = -1 };
	if (program && identity_require_capabilities() && make_home(daemon) &&
	    (daemon->log = process_log_create()) >= 0) {
		char *empty_directory = xformat("%s/" BUFFERS_DIRECTORY, daemon->home);

		forget_other_daemons();
		supervisor_start(daemon,
				 &(struct supervisor_orders){ .program = program,
							      .wish = wish,
							      .empty_directory = empty_directory });
		free(empty_directory);
	}
	free(program);
	if (!daemon->supervisor)
		release(daemon);
	else if (!await_start(daemon))
		fail_to_start(daemon);
	return daemon->supervisor;
}

enum daemon_opening daemon_open_shared(struct daemon *daemon, const struct shared_daemon_wish *wish)
{
	const struct group *tracing = getgrnam(TRACING_GROUP);
	const bool is_owner = wish->home || getuid() == 0;
	char *program = NULL;
	bool is_running;

	if (!is_owner && !(tracing && group_member(tracing->gr_gid)))
		return DAEMON_FORBIDDEN;
	*daemon = (struct daemon){ .identity = identity_own(),
				   .home = wish->home ? xstrdup(wish->home) : NULL,
				   .log = -1 };
	forget_other_daemons();
	is_running = answers(daemon);
	if (!is_running && !is_owner)
		return DAEMON_FORBIDDEN;
	if ((is_running || (program = require_program())) &&
	    (daemon->log = process_log_create()) >= 0)
		supervisor_start(daemon, &(struct supervisor_orders){
						 .program = program,
						 .empty_directory = wish->empty_directory,
						 .session_name = wish->session_name });
	free(program);
	if (!daemon->supervisor) {
		release(daemon);
		return DAEMON_FAILED;
	}
	if (await_start(daemon))
		return DAEMON_OPENED;
	/* Another recording may have started the same daemon at the same moment. */
	for (int tries = 0; tries < 50 && !answers(daemon); tries++)
		poll(NULL, 0, 100);
	if (!answers(daemon)) {
		fail_to_start(daemon);
		return DAEMON_FAILED;
	}
	daemon_close(daemon);
	return daemon_open_shared(daemon, wish);
}

char *daemon_prepare_helper(const struct daemon *daemon, const char *program, bool is_ours)
{
	char *preload = installation_library(PACKAGE "/lttng-callstack-daemon.so");
	const int library = preload ? open(preload, O_RDONLY | O_CLOEXEC) : -1;
	const int executable = is_ours ? open(program, O_RDONLY | O_CLOEXEC) : -1;

	unsetenv("LD_PRELOAD");
	setenv("LTTNG_HOME", daemon->home, 1);
	if (!identity_become(daemon->identity))
		return NULL;
	if (library >= 0) {
		char *path = identity_reachable_path(preload, library);

		setenv("LD_PRELOAD", path, 1);
		free(path);
	}
	free(preload);
	return executable >= 0 ? identity_reachable_path(program, executable) : xstrdup(program);
}

void daemon_close(struct daemon *daemon)
{
	if (!daemon->supervisor)
		return;
	shutdown(daemon->lifeline, SHUT_WR);
	/* The supervisor of a shared daemon that others still use lives on. */
	if (await_supervisor(daemon, is_silent(daemon) ? 0 : CLOSING_MILLISECONDS) &&
	    daemon->is_private) {
		process_continue_child(daemon->supervisor);
		process_wait(daemon->supervisor);
		path_remove_at(AT_FDCWD, daemon->home);
	}
	close(daemon->lifeline);
	release(daemon);
}
