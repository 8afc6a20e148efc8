/* SPDX-License-Identifier: MIT */
/* A thread of another process, stopped with ptrace. */
#ifndef TOOL_RECORD_ATTACH_HELD_THREAD_H
#define TOOL_RECORD_ATTACH_HELD_THREAD_H

#include "tool/record/attach/processor.h"
#include "tool/record/attach/remote_symbols.h"

struct held_thread {
	pid_t id;
	uintptr_t instruction, stack, thread_pointer, descriptor;
	long interrupted_call; /* the system call that will restart, or -1 */
	long second_argument;  /* of that call */
	struct thread_registers for_unwinding;
	processor_registers registers; /* that it goes on with */
};

/* What becomes of a call that has not returned in time. */
enum overdue_call {
	OVERDUE_RUNS_ON,   /* we let go of the thread */
	OVERDUE_BACKS_OUT, /* if it is waiting for a lock, the thread goes back to where it was */
};

/* The function's first argument is a copy of the data, which is read back afterwards. */
struct remote_call {
	uintptr_t function;
	void *data;
	size_t size;
	long second, third;
	bool is_second_in_data; /* it is then an offset */
	uintptr_t stack_top;	/* or 0 for the thread's own stack */
	int milliseconds;
	enum overdue_call when_overdue;
	/*
	 * For pthread_create: gets the id of the new thread, which is stopped, or 0. The data
	 * begins with the place for its handle.
	 */
	pid_t *ret_new_thread;
};

/* SIGCHLD must be blocked. Where holding fails, the thread runs on. */
bool thread_hold(struct held_thread *thread, pid_t id);
void thread_release(const struct held_thread *thread);

/* For a new thread whose function is sched_yield. It ends as soon as it is released. */
bool thread_hold_new(struct held_thread *thread, pid_t id);

/*
 * Has the thread make the call, and holds it again as it was. The call returns as a signal handler
 * does, so if we die meanwhile, the thread finds its own way back.
 *
 * Signals wait until afterwards. But another thread may be waiting for this one to answer a signal,
 * as in seteuid and in garbage collectors, while it holds a lock that the call needs. So once the
 * call is held up, a signal that was sent to this very thread is let in.
 */
enum call_result {
	CALL_NOT_BEGUN,
	CALL_RETURNED,
	CALL_BACKED_OUT,
	CALL_LOST, /* with the thread, which has ended or runs on */
} thread_call(struct held_thread *thread, const struct remote_symbols *symbols,
	      const struct remote_call *call);

#endif
