/* SPDX-License-Identifier: MIT */
/* Stops a thread of another process with ptrace, and makes it call functions for us. */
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
	processor_registers registers; /* with which the thread resumes */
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
	bool is_second_in_data; /* second is then an offset into the data */
	uintptr_t stack_top;	/* or 0 for the thread's own stack */
	int milliseconds;
	enum overdue_call when_overdue;
	/*
	 * For pthread_create: receives the ID of the new thread, which is stopped, or 0. The data
	 * must begin with the pthread_t.
	 */
	pid_t *ret_new_thread;
};

/* SIGCHLD must be blocked. If this fails, the thread keeps running. */
bool thread_hold(struct held_thread *thread, pid_t id);
void thread_release(const struct held_thread *thread);

/* For a new thread whose function is sched_yield. It ends as soon as it is released. */
bool thread_hold_new(struct held_thread *thread, pid_t id);

/*
 * Makes the thread call the function, and then holds it again in its earlier state. The call
 * returns through a signal frame, so if we die meanwhile, the thread restores itself.
 *
 * Signals are blocked during the call. But another thread may hold a lock that the call needs while
 * it waits for this one to handle a signal, as in seteuid and in garbage collectors. So once the
 * call is slow, a signal that was sent to this very thread is unblocked.
 */
enum call_result {
	CALL_NOT_BEGUN,
	CALL_RETURNED,
	CALL_BACKED_OUT,
	CALL_LOST, /* the thread has ended, or runs on without us */
} thread_call(struct held_thread *thread, const struct remote_symbols *symbols,
	      const struct remote_call *call);

#endif
