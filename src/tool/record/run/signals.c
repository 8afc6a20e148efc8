/* SPDX-License-Identifier: MIT */
#include "tool/record/run/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tool/base/system/child_process.h"
#include "tool/base/system/identity.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"

enum {
	/*
	 * After this long, a Ctrl-C counts as a first one, since an interactive program gets many.
	 */
	SECOND_INTERRUPT_MILLISECONDS = 10000,
	LAST_SECONDS = 2,
	CANARY_MILLISECONDS = 1000,
};

/* For the handler of SIGINT. */
static struct {
	const struct signals *signals;
	pid_t owner;
	timer_t timer;
	int64_t last_times[2]; /* of one that reached only us, and of one that reached the group */
	volatile sig_atomic_t insists;
} interrupts;

static sigset_t set_of(int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	return set;
}

/* Job-control signals are left out: they must stop us too, or the shell would go on waiting. */
static sigset_t handled_signals(void)
{
	static const int numbers[] = { SIGHUP,	SIGINT,	 SIGQUIT, SIGTERM,  SIGUSR1,
				       SIGUSR2, SIGALRM, SIGABRT, SIGWINCH, SIGPIPE };
	sigset_t set = set_of(SIGCHLD);

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		sigaddset(&set, numbers[i]);
	for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
		sigaddset(&set, number);
	return set;
}

/* Reads signal numbers, and answers whether each one is pending here too. */
static _Noreturn void be_canary(void)
{
	unsigned char byte;

	prctl(PR_SET_NAME, "lttng-canary");
	while (read(PROCESS_KEPT_DESCRIPTOR, &byte, 1) == 1) {
		sigset_t set = set_of(byte);

		byte = sigtimedwait(&set, NULL, &(struct timespec){ 0 }) > 0;
		if (write(PROCESS_KEPT_DESCRIPTOR, &byte, 1) != 1)
			break;
	}
	_exit(0);
}

/* The kernel signals a group's youngest members first, so the canary has had it by now. */
static bool canary_received(const struct signals *signals, int number)
{
	unsigned char byte = number;

	return send(signals->to_canary, &byte, 1, MSG_NOSIGNAL) == 1 &&
	       descriptor_await(signals->to_canary, POLLIN, CANARY_MILLISECONDS) &&
	       read(signals->to_canary, &byte, 1) == 1 && byte;
}

static void on_interrupt(int number, siginfo_t *info, void *context)
{
	static const char last_words[] = TOOL_NAME
		": error: ended by a second Ctrl-C before the trace was finished, so its end may be missing.\n";
	const int64_t now = clock_milliseconds();
	struct arrival arrival = { .number = number, .sender = info->si_pid };
	int saved_errno = errno;
	int64_t *last;

	(void) context;
	if (getpid() != interrupts.owner)
		return;
	if (info->si_code == SI_TIMER) {
		(void) !write(STDERR_FILENO, last_words, sizeof(last_words) - 1);
		_exit(128 + number);
	}
	/* A slow canary merges two signals into one, but a terminal always signals the group. */
	arrival.reached_group =
		canary_received(interrupts.signals, number) || info->si_code == SI_KERNEL;
	last = &interrupts.last_times[arrival.reached_group];
	if (*last && now - *last < SECOND_INTERRUPT_MILLISECONDS && !interrupts.insists) {
		interrupts.insists = true;
		timer_settime(interrupts.timer, 0,
			      &(struct itimerspec){ .it_value.tv_sec = LAST_SECONDS }, NULL);
	}
	*last = now;
	(void) !write(interrupts.signals->interrupts[1], &arrival, sizeof(arrival));
	errno = saved_errno;
}

/* If SIGINT is ignored, as in a shell's background job, it is only queued and forwarded. */
static void handle_interrupts(struct signals *signals)
{
	const sigset_t set = set_of(SIGINT);

	sigaction(SIGINT, NULL, &signals->inherited_interrupt_action);
	if (!signal_asks_to_end(SIGINT))
		return;
	interrupts.signals = signals;
	interrupts.owner = getpid();
	timer_create(CLOCK_MONOTONIC,
		     &(struct sigevent){ .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT },
		     &interrupts.timer);
	sigaction(SIGINT,
		  &(struct sigaction){ .sa_sigaction = on_interrupt,
				       .sa_flags = SA_SIGINFO | SA_RESTART },
		  NULL);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

bool signals_insist_on_end(void)
{
	return interrupts.insists;
}

bool signals_init(struct signals *signals)
{
	sigset_t handled = handled_signals();
	pid_t pid;

	/* If SIGCHLD were ignored, no child's status could be had. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL },
		  &signals->inherited_child_action);
	sigprocmask(SIG_BLOCK, &handled, &signals->inherited_mask);
	if (signal_asks_to_end(SIGINT))
		sigdelset(&handled, SIGINT);
	signals->queue = signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signals->queue < 0 || pipe2(signals->interrupts, O_CLOEXEC | O_NONBLOCK))
		return message_failure("cannot watch for signals: %s", strerror(errno));
	pid = process_fork_with_socket(SOCK_STREAM, &signals->to_canary);
	if (pid < 0)
		return false;
	if (!pid) {
		sigfillset(&handled);
		sigprocmask(SIG_SETMASK, &handled, NULL);
		process_drop_descriptors(-1, signals->to_canary);
		identity_become(identity_of_reader());
		be_canary();
	}
	signals->canary = pid;
	handle_interrupts(signals);
	return true;
}

void signals_deinit(struct signals *signals)
{
	if (!signals->canary)
		return;
	/* Use shutdown, since a command that has not run yet has a copy of the socket. */
	shutdown(signals->to_canary, SHUT_RDWR);
	close(signals->queue);
	/* The handler of SIGINT stays, and so do its descriptors. */
	if (!waitpid(signals->canary, NULL, WNOHANG) && !kill(signals->canary, SIGKILL))
		process_wait(signals->canary);
	signals->canary = 0;
}

void signals_restore(const struct signals *signals)
{
	sigaction(SIGCHLD, &signals->inherited_child_action, NULL);
	sigaction(SIGINT, &signals->inherited_interrupt_action, NULL);
	sigprocmask(SIG_SETMASK, &signals->inherited_mask, NULL);
}

struct arrival signals_next(const struct signals *signals, int milliseconds)
{
	struct signalfd_siginfo info;
	struct arrival arrival = { 0 };
	struct pollfd queues[] = { { signals->queue, POLLIN, 0 },
				   { signals->interrupts[0], POLLIN, 0 } };
	const sigset_t interrupt = set_of(SIGINT);
	sigset_t before;

	poll(queues, ARRAY_SIZE(queues), milliseconds);
	if (read(signals->interrupts[0], &arrival, sizeof(arrival)) > 0 ||
	    read(signals->queue, &info, sizeof(info)) != sizeof(info))
		return arrival;
	arrival.number = (int) info.ssi_signo;
	arrival.sender = (pid_t) info.ssi_pid;
	/* The handler of SIGINT uses the canary's socket too. */
	sigprocmask(SIG_BLOCK, &interrupt, &before);
	arrival.reached_group =
		arrival.number != SIGCHLD && canary_received(signals, arrival.number);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return arrival;
}

bool signal_asks_to_end(int number)
{
	struct sigaction action;

	return (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT) &&
	       !sigaction(number, NULL, &action) && action.sa_handler != SIG_IGN;
}
