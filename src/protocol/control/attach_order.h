/* SPDX-License-Identifier: MIT */
/*
 * The protocol of record --pid. record stops a thread of the running process with ptrace, and makes
 * the thread call ATTACH_FUNCTION in our library with a struct attach_order. The order names one
 * step of attaching or detaching, and the function writes its result into the same structure.
 */
#ifndef PROTOCOL_CONTROL_ATTACH_ORDER_H
#define PROTOCOL_CONTROL_ATTACH_ORDER_H

#include <stdint.h>

#define ATTACH_FUNCTION "lttng_ust_callstack_private_attach"

enum {
	ATTACH_VERSION = 4,
	CALL_NAME_SIZE = 20,
};

enum attach_step {
	/*
	 * Loads the provider, so that every event has a stack in the session that record then
	 * starts.
	 */
	ATTACH_PREPARE_TRACEPOINTS,
	ATTACH_JOIN,
	/*
	 * Stops the CPU samples and the wait timing of the thread that record has stopped, which
	 * may be anywhere in its code. Otherwise a sample would interrupt the system call in which
	 * the thread waits.
	 */
	ATTACH_SILENCE_THREAD,
	/*
	 * Runs just before the recording ends. It emits the totals that a report checks the trace
	 * against: CPU time, sleep time, address space and the allocator's bytes in use.
	 */
	ATTACH_CLOSE_ACCOUNTS,
	ATTACH_LEAVE,
};

enum attach_answer {
	ATTACH_UNANSWERED,
	ATTACH_OTHER_VERSION,
	ATTACH_DONE,
	ATTACH_BUSY,   /* the process already belongs to another recording */
	ATTACH_FAILED, /* attach_order.obstacle gives the cause */
};

struct thread_order {
	uint64_t stack_pointer;	   /* where record stopped the thread */
	uint32_t is_done;	   /* if this stays 0, record must call the function again later */
	char call[CALL_NAME_SIZE]; /* the system call in which the thread waits, or empty */
};

struct attach_order {
	uint32_t version, answer; /* these two stay first in every version */
	uint32_t obstacle;
	uint32_t step;
	/*
	 * ATTACH_JOIN sets these two if the recording has CPU samples or waits, and they are 0
	 * otherwise. record then makes each thread call thread_function with a struct thread_order.
	 * The call runs on a stack of ours, which ends at thread_stack_top, because the thread may
	 * be stopped anywhere.
	 */
	uint64_t thread_function, thread_stack_top;
	char state_path[128];
	/* The value for LD_PRELOAD in the programs that the process goes on to run. */
	char libraries[4096];
};

#endif
