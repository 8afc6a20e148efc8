/* SPDX-License-Identifier: MIT */
/*
 * The flags of the event lttng_ust_callstack_time:account, which reports how long a thread has
 * slept according to the kernel's counters. See doc/trace-format.md.
 */
#ifndef PROTOCOL_EVENTS_WAIT_ACCOUNT_H
#define PROTOCOL_EVENTS_WAIT_ACCOUNT_H

enum account_flag {
	/* The thread slept in its open wait. Without this flag, no hook saw where it slept. */
	ACCOUNT_IS_OF_WAIT = 1 << 0,
	ACCOUNT_IS_LAST = 1 << 1,
	/* Set by the packer: the process was alive until now, and has emitted no end event. */
	ACCOUNT_IS_SIGN_OF_LIFE = 1 << 2,
};

#endif
