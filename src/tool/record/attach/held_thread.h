/* A thread of another process, stopped with ptrace. This is all that knows the processor. */
#ifndef TOOL_RECORD_ATTACH_HELD_THREAD_H
#define TOOL_RECORD_ATTACH_HELD_THREAD_H

#include "tool/record/attach/landmarks.h"

#ifdef __x86_64__
#define CAN_HOLD_THREADS true
#else
#define CAN_HOLD_THREADS false
#endif

struct held_thread {
	pid_t id;
	uintptr_t instruction, stack;
	long interrupted_call; /* the system call that will restart, or -1 */
	long second_argument;  /* of that call */
};

/* The function gets a copy of the data and the number. The copy is then read back. */
struct remote_call {
	uintptr_t function;
	void *data;
	size_t size;
	long number;
};

/* Where it fails, the thread runs on. */
bool thread_hold(struct held_thread *thread, pid_t id);
void thread_release(const struct held_thread *thread);

/*
 * Has the thread make the call with its signals blocked, and holds it again as it was. The call
 * returns as a signal handler does, so if we die meanwhile, the thread finds its own way back.
 */
enum call_result {
	CALL_NOT_BEGUN,
	CALL_RETURNED,
	CALL_LOST, /* with the thread, which has ended */
} thread_call(const struct held_thread *thread, const struct landmarks *landmarks,
	      const struct remote_call *call);

#endif
