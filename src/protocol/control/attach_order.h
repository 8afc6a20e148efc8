/* SPDX-License-Identifier: MIT */
/* What record asks of a running process, by calling a function of our library in it. */
#ifndef PROTOCOL_CONTROL_ATTACH_ORDER_H
#define PROTOCOL_CONTROL_ATTACH_ORDER_H

#include <stdint.h>

#define ATTACH_FUNCTION "lttng_ust_callstack_private_attach"

enum {
	ATTACH_VERSION = 4,
	CALL_NAME_SIZE = 20,
};

enum attach_step {
	/* Loads the provider, so that no event of the session that record then starts lacks a
	 * stack. */
	ATTACH_PREPARE_TRACEPOINTS,
	ATTACH_JOIN,
	/* For a borrowed thread, wherever it is. A sample would interrupt the call that it waits
	 * in. */
	ATTACH_SILENCE_THREAD,
	/* Just before the recording ends: writes the totals by which the trace is checked. */
	ATTACH_CLOSE_ACCOUNTS,
	ATTACH_LEAVE,
};

enum attach_answer {
	ATTACH_UNANSWERED,
	ATTACH_OTHER_VERSION,
	ATTACH_DONE,
	ATTACH_BUSY,   /* another recording has the process */
	ATTACH_FAILED, /* for an obstacle */
};

struct thread_order {
	uint64_t stack_pointer;	   /* where it was stopped */
	uint32_t is_done;	   /* otherwise it must be asked again */
	char call[CALL_NAME_SIZE]; /* the system call in which it waits, or empty */
};

struct attach_order {
	uint32_t version, answer; /* these two stay first in every version */
	uint32_t obstacle;
	uint32_t step;
	/*
	 * After ATTACH_JOIN, if CPU samples or waits are wanted: a function for each thread to
	 * call, wherever it is, with a struct thread_order on this stack of ours. Otherwise 0.
	 */
	uint64_t thread_function, thread_stack_top;
	char state_path[128];
	char libraries[4096]; /* as LD_PRELOAD, for the programs that it goes on to run */
};

#endif
