/* SPDX-License-Identifier: MIT */
/*
 * Signals that are meant for the program reach us, since we stand in its place, and we forward
 * them. But a signal for the whole process group, such as Ctrl-C, has reached the program already,
 * and siginfo does not show that. So we keep a canary: an idle process in the group. If the canary
 * has received the same signal, it was sent to the group.
 */
#ifndef TOOL_RECORD_RUN_SIGNALS_H
#define TOOL_RECORD_RUN_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

struct signals {
	int queue; /* a signalfd */
	pid_t canary;
	int to_canary;
	sigset_t inherited_mask;
	struct sigaction inherited_child_action, inherited_interrupt_action;
	int interrupts[2]; /* a pipe of the arrivals of SIGINT */
};

struct arrival {
	int number; /* 0 if the time ran out */
	pid_t sender;
	bool reached_group;
};

/*
 * Call it once. From then on, signals are queued for signals_next. After a second Ctrl-C, we exit
 * within two seconds, whatever we are waiting for. Prints an error and returns false on failure.
 */
bool signals_init(struct signals *signals);
void signals_deinit(struct signals *signals);

/* In the program's process: gives it the signal state that we were started with. */
void signals_restore(const struct signals *signals);

/* Waits for the next signal, which may be SIGCHLD. */
struct arrival signals_next(const struct signals *signals, int milliseconds);

/* Whether a second Ctrl-C has come. */
bool signals_insist_on_end(void);

/* Whether it is SIGINT, SIGTERM, SIGHUP or SIGQUIT, and is not ignored, as under nohup. */
bool signal_asks_to_end(int number);

#endif
