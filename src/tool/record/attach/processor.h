/* SPDX-License-Identifier: MIT */
/*
 * The parts of attaching that depend on the processor. x86_64_* and aarch64_* implement them.
 *
 * Both present a thread whose system call was interrupted in the same way: it is just after the
 * instruction, has the call's number, and has a restart code as its result.
 */
#ifndef TOOL_RECORD_ATTACH_PROCESSOR_H
#define TOOL_RECORD_ATTACH_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "tool/model/process_reader.h"

/*
 * Each of these defines processor_registers and processor_vectors, macros that name single
 * registers, and the code that ends a signal handler, with the module that has it.
 */
#if defined(__x86_64__)
#include "tool/record/attach/x86_64_registers.h"
#define CAN_HOLD_THREADS 1
#elif defined(__aarch64__)
#include "tool/record/attach/aarch64_registers.h"
#define CAN_HOLD_THREADS 1
#else
#define CAN_HOLD_THREADS 0
#define SIGNAL_RETURN_CODE "unknown"
#define IS_SIGNAL_RETURN_IN_LIBC true
typedef struct {
	long none;
} processor_registers;
#endif

enum {
	NO_CALL = -1
};

/* What the kernel leaves as the result of a call that it will restart, negated. */
enum restart_code {
	RESTARTS_IF_HANDLER_SAYS = 512,
	RESTARTS_ALWAYS,
	RESTARTS_UNLESS_HANDLED,
	RESTARTS_WITH_TIME_LEFT = 516,
};

/* The distance from a thread's pointer to its errno, by libc's __errno_location. 0 if unknown. */
intptr_t processor_find_errno(pid_t pid, uintptr_t errno_location);

/* With a shadow stack, a function can return only to its real caller, so our calls would fault. */
bool processor_has_shadow_stack(pid_t pid);

#if CAN_HOLD_THREADS

static inline bool call_will_restart(const processor_registers *registers)
{
	const long code = -(long) RESULT_OF(registers);

	return (long) CALL_OF(registers) >= 0 && code >= RESTARTS_IF_HANDLER_SAYS &&
	       code <= RESTARTS_WITH_TIME_LEFT;
}

/* Stops a thread that has just been seized. Returns the status of that stop. */
int processor_interrupt(pid_t id, processor_registers *ret);

/* False while the thread is in a mode in which no ordinary function may run. */
bool processor_allows_call(pid_t id);

bool registers_read(pid_t id, processor_registers *ret);
bool registers_write(pid_t id, const processor_registers *registers);

/* For a stop at a system call. */
bool registers_are_entering_call(const processor_registers *registers);

void registers_describe(pid_t id, const processor_registers *registers,
			struct thread_registers *ret);
uintptr_t registers_thread_pointer(pid_t id, const processor_registers *registers);

/* The thread leaves its system call, if it is in one, and goes on at that instruction. */
void registers_jump(processor_registers *registers, uintptr_t instruction, uintptr_t stack);

/* After a jump to a function, with the stack at a signal frame. */
void registers_pass_to_function(processor_registers *registers, const uintptr_t arguments[3],
				uintptr_t return_address);

/* For a thread on its way into a system call, which then makes this one instead. */
void registers_replace_call(processor_registers *registers, long number,
			    const uintptr_t arguments[4]);

/* The state that a thread must get back after our call. */
struct thread_context {
	processor_registers registers;
	uint64_t blocked;
	processor_vectors vectors;
};

bool vectors_read(pid_t id, processor_vectors *ret);
bool vectors_write(pid_t id, processor_vectors *vectors);

/*
 * For a thread that has stopped just before the code that ends a handler. Afterwards, writing these
 * registers makes the kernel treat their system call as it would have. False if the thread is lost.
 */
bool processor_prepare_return(pid_t id, const processor_registers *own);

/*
 * Writes below top a signal frame like the kernel's, through which the thread can restore itself.
 * Returns the stack pointer that rt_sigreturn needs for it, or 0.
 */
uintptr_t signal_frame_push(pid_t id, uintptr_t top, const struct thread_context *context,
			    uintptr_t return_address);

/* The kernel ignores an alternate stack that is not valid, and keeps the thread's own. */
#define KEEPS_ALTERNATE_STACK (SS_ONSTACK | SS_DISABLE)

#endif

#endif
