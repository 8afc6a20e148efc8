#include "tool/record/signals.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tool/system/child_process.h"
#include "tool/util/message.h"

static sigset_t set_of(int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	return set;
}

/* Those that stop a job are left out: they must stop us too, or the shell would go on waiting. */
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

/* Answers each signal number with whether it has had that signal too. */
static _Noreturn void be_witness(void)
{
	unsigned char byte;

	prctl(PR_SET_NAME, "lttng-witness");
	while (read(PROCESS_KEPT_DESCRIPTOR, &byte, 1) == 1) {
		sigset_t set = set_of(byte);

		byte = sigtimedwait(&set, NULL, &(struct timespec){ 0 }) > 0;
		if (write(PROCESS_KEPT_DESCRIPTOR, &byte, 1) != 1)
			break;
	}
	_exit(0);
}

void signals_init(struct signals *signals)
{
	sigset_t handled = handled_signals();
	int ends[2];

	/* If SIGCHLD were ignored, no child's status could be had. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL },
		  &signals->inherited_child_action);
	sigprocmask(SIG_BLOCK, &handled, &signals->inherited_mask);
	signals->queue = signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signals->queue < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		message_fatal("cannot watch for signals: %s", strerror(errno));
	signals->witness = process_fork();
	if (!signals->witness) {
		sigfillset(&handled);
		sigprocmask(SIG_SETMASK, &handled, NULL);
		process_drop_descriptors(-1, ends[1]);
		be_witness();
	}
	close(ends[1]);
	signals->to_witness = ends[0];
}

void signals_deinit(struct signals *signals)
{
	if (!signals->witness)
		return;
	/* A command that has not been run yet has a copy. */
	shutdown(signals->to_witness, SHUT_RDWR);
	close(signals->to_witness);
	close(signals->queue);
	process_wait(signals->witness);
	signals->witness = 0;
}

void signals_restore(const struct signals *signals)
{
	sigaction(SIGCHLD, &signals->inherited_child_action, NULL);
	sigprocmask(SIG_SETMASK, &signals->inherited_mask, NULL);
}

/* The kernel signals a group's youngest members first, so the witness has had it by now. */
static bool witness_had(const struct signals *signals, int number)
{
	unsigned char byte = number;

	return send(signals->to_witness, &byte, 1, MSG_NOSIGNAL) == 1 &&
	       read(signals->to_witness, &byte, 1) == 1 && byte;
}

struct arrival signals_next(const struct signals *signals, int milliseconds)
{
	struct signalfd_siginfo info;
	struct arrival arrival = { 0 };

	poll(&(struct pollfd){ signals->queue, POLLIN, 0 }, 1, milliseconds);
	if (read(signals->queue, &info, sizeof(info)) == sizeof(info)) {
		arrival.number = (int) info.ssi_signo;
		arrival.sender = (pid_t) info.ssi_pid;
		arrival.reached_group =
			arrival.number != SIGCHLD && witness_had(signals, arrival.number);
	}
	return arrival;
}

bool signal_asks_to_end(int number)
{
	struct sigaction action;

	return (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT) &&
	       !sigaction(number, NULL, &action) && action.sa_handler != SIG_IGN;
}
