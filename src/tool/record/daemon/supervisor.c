/* SPDX-License-Identifier: MIT */
#include "tool/record/daemon/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <lttng/lttng.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/base/util/clock.h"
enum {
	LIFELINE = PROCESS_KEPT_DESCRIPTOR,
	EXIT_MILLISECONDS = 20000,
	SHARED_POLL_MILLISECONDS = 200,
	LOOK_MILLISECONDS = 500,
	/* By then the programs have stopped waiting for a daemon that does nothing. */
	LOOKS_UNTIL_STOPPED = 7,
	/* By then record has ended the recording, unless it is stuck in a call to the daemon. */
	LOOKS_AFTER_FAILURE = 4,
};

static _Noreturn void run_daemon(const struct daemon *daemon,
				 const struct supervisor_orders *orders, pid_t tool)
{
	const char *program = orders->program;
	sigset_t none;

	/* A daemon that inherited a wrapper would trace itself. */
	unsetenv("LD_PRELOAD");
	/* LTTng 2.15 would write CTF 2, which babeltrace2 reads only from 2.1 on. */
	setenv("LTTNG_SESSIOND_DEFAULT_TRACE_FORMAT", "ctf-1.8", 1);
	/* The daemon drops a program that does not answer in time, and 5 s is short under load. */
	setenv("LTTNG_APP_SOCKET_TIMEOUT", "30", 0);
	/* Without it, the daemons wait for ever for a relay that has stopped. */
	if (daemon->is_private)
		setenv("LTTNG_NETWORK_SOCKET_TIMEOUT", "5000", 0);
	if (daemon->is_private && orders->wish->admits_only_descendants)
		setenv(ANCESTOR_VARIABLE, xformat("%d", (int) tool), 1);
	else
		unsetenv(ANCESTOR_VARIABLE);
	if (daemon->home)
		setenv("LTTNG_HOME", daemon->home, 1);
	process_lift_limits();
	setpgid(0, 0);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (daemon->is_private && !daemon_prepare_helper(daemon, program, false)) {
		dprintf(STDERR_FILENO,
			"Error: root needs a second user id for a private daemon, and cannot take %u: %s\n",
			(unsigned) daemon->identity.user, strerror(errno));
		_exit(1);
	}
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	/* Loading from an empty directory keeps the machine's automatic sessions out. */
	if (orders->empty_directory)
		execl(program, program, "--no-kernel", "--load", orders->empty_directory,
		      daemon->home ? "--group=" NO_TRACING_GROUP : NULL, NULL);
	else
		execl(program, program, NULL);
	dprintf(STDERR_FILENO, "Error: cannot run %s as user %u: %s\n", program,
		(unsigned) getuid(), strerror(errno));
	_exit(1);
}

/* Returns whether the lifeline closed before a child ended or the time ran out. */
static bool await(int lifeline, int child_signals, int milliseconds)
{
	struct pollfd events[] = { { lifeline, POLLIN, 0 }, { child_signals, POLLIN, 0 } };
	struct signalfd_siginfo signal;

	poll(events, ARRAY_SIZE(events), milliseconds);
	while (read(child_signals, &signal, sizeof(signal)) > 0)
		continue;
	return events[0].revents;
}

static bool has_ended(pid_t pid)
{
	siginfo_t child = { 0 };

	/* It is left unreaped, so that its id still names its process group and no other. */
	return pid && (waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT) || child.si_pid);
}

/* SIGABRT is not logged: a failed assertion has its own line, which must stay the last error. */
static void log_death(pid_t pid)
{
	siginfo_t child = { 0 };

	if (!waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT) && child.si_pid &&
	    child.si_code != CLD_EXITED && child.si_status != SIGABRT)
		dprintf(STDERR_FILENO, "Error: lttng-sessiond died of signal %d\n",
			child.si_status);
}

/* On SIGTERM a daemon ends its sessions in good order, which also frees a blocked program. */
static void end_daemon(pid_t pid, int child_signals, bool is_hopeless)
{
	int64_t deadline = clock_milliseconds() + EXIT_MILLISECONDS;

	is_hopeless |= recv(LIFELINE, &(char){ 0 }, 1, MSG_DONTWAIT) > 0;
	if (!is_hopeless) {
		kill(pid, SIGTERM);
		kill(-pid, SIGCONT);
	}
	while (!is_hopeless && !has_ended(pid) && clock_milliseconds() < deadline)
		await(-1, child_signals, EXIT_MILLISECONDS / 20);
	kill(-pid, SIGKILL);
	while (wait(NULL) > 0)
		continue;
}

static int count_sessions(void)
{
	struct lttng_session *sessions = NULL;
	int count = lttng_list_sessions(&sessions);

	free(sessions);
	return count;
}

static void leave_shared_daemon(const struct daemon *daemon, const char *session_name, pid_t pid,
				int child_signals)
{
	DAEMON_CALL(daemon, lttng_destroy_session(session_name));
	/* Others may have joined a daemon that we started. It stays for them, but no longer. */
	while (pid && DAEMON_CALL(daemon, count_sessions()) > 0) {
		shutdown(LIFELINE, SHUT_RDWR);
		await(-1, child_signals, SHARED_POLL_MILLISECONDS);
	}
}

/* A private daemon's processes, and for how long one of them has been stopped. */
struct daemon_watch {
	process_list processes;
	bool has_consumer;
	int looks;
	struct running_process stopped;
};

static bool is_stopped_for_good(struct daemon_watch *watch)
{
	bool is_stopped = false;

	if (!watch->has_consumer) {
		vector_deinit(&watch->processes);
		watch->processes = process_descendants(NULL);
	}
	vector_for_each(process, &watch->processes) {
		watch->has_consumer |= !strcmp(process->name, "lttng-consumerd");
		if (process_read(process->pid, process) && process->is_stopped) {
			is_stopped = true;
			watch->stopped = *process;
		}
	}
	watch->looks = is_stopped ? watch->looks + 1 : 0;
	return watch->looks >= LOOKS_UNTIL_STOPPED;
}

/* Kills a daemon that stays stopped, since record and every new program would wait for it. */
static void watch_private_daemon(pid_t pid, int child_signals)
{
	struct daemon own_view = { .log = STDERR_FILENO };
	struct daemon_watch watch = { 0 };
	bool is_stopped = false, is_hopeless = false;
	int looks_since_failure = 0;

	while (!is_hopeless && !has_ended(pid) &&
	       !await(LIFELINE, child_signals, LOOK_MILLISECONDS)) {
		is_stopped = is_stopped_for_good(&watch);
		looks_since_failure += daemon_has_failed_to_write(&own_view);
		is_hopeless = is_stopped || looks_since_failure == LOOKS_AFTER_FAILURE;
	}
	log_death(pid);
	if (is_stopped)
		dprintf(STDERR_FILENO, "Error: %s had been stopped for seconds\n",
			watch.stopped.name);
	end_daemon(pid, child_signals, is_hopeless);
	vector_deinit(&watch.processes);
}

/* record may still have work to do in the trace, with the daemon's rights. */
static void clean_up_after_private_daemon(const struct daemon *daemon,
					  const struct private_daemon_wish *wish)
{
	path_remove_at(AT_FDCWD, daemon->home);
	shutdown(LIFELINE, SHUT_WR);
	while (recv(LIFELINE, &(char){ 0 }, 1, 0) > 0)
		continue;
	if (wish->directory >= 0)
		wish->clean_up(wish->data);
}

static _Noreturn void supervise(const struct daemon *daemon, const struct supervisor_orders *orders,
				pid_t tool)
{
	sigset_t signals;
	int child_signals;
	pid_t pid = 0;

	process_leave_terminal("lttng-supervise");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (orders->program && !(pid = fork()))
		run_daemon(daemon, orders, tool);
	if (daemon->is_private) {
		if (pid > 0)
			watch_private_daemon(pid, child_signals);
		clean_up_after_private_daemon(daemon, orders->wish);
		_exit(0);
	}
	while (pid >= 0 && !has_ended(pid) && !await(LIFELINE, child_signals, -1))
		continue;
	leave_shared_daemon(daemon, orders->session_name, pid, child_signals);
	if (pid > 0)
		end_daemon(pid, child_signals, false);
	_exit(0);
}

bool supervisor_start(struct daemon *daemon, const struct supervisor_orders *orders)
{
	const pid_t tool = getpid();
	int lifeline;
	const pid_t pid = process_fork_with_socket(SOCK_STREAM, &lifeline);

	if (pid < 0)
		return false;
	if (!pid) {
		if (daemon->is_private && orders->wish->directory >= 0 &&
		    fchdir(orders->wish->directory))
			_exit(1);
		process_drop_descriptors(daemon->log, lifeline);
		supervise(daemon, orders, tool);
	}
	daemon->supervisor = pid;
	daemon->lifeline = lifeline;
	return true;
}
