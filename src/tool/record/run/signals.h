/* SPDX-License-Identifier: MIT */
/*
 * Signals meant for the program, which land on us because we hold its place. One that was sent to
 * the whole process group, as Ctrl-C is, has reached the program already. Nothing in a signal says
 * so, but a canary does: an idle process in the group, which only such signals reach.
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
 * From now on, signals wait for signals_next. But a second Ctrl-C must end us whatever we are
 * waiting for, so that leaves us only two seconds. Call it once.
 */
bool signals_init(struct signals *signals);
void signals_deinit(struct signals *signals);

/* In the program's process: gives it the signal state that we were started with. */
void signals_restore(const struct signals *signals);

/* SIGCHLD arrives too. */
struct arrival signals_next(const struct signals *signals, int milliseconds);

/* Whether that second Ctrl-C has come. */
bool signals_insist_on_end(void);

/* Whether people send it to ask for an end, and we were not told to ignore it, as by nohup. */
bool signal_asks_to_end(int number);

#endif
