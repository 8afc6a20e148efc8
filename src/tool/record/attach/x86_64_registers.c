/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/processor.h"

#ifdef __x86_64__

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>

#include "tool/record/attach/stops.h"

enum {
	DIRECTION_FLAG = 1 << 10
};

int processor_interrupt(pid_t id, processor_registers *ret)
{
	int status;

	ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
	status = stop_await(id, FOR_EVER);
	return registers_read(id, ret) ? status : THREAD_HAS_ENDED;
}

/* On x86-64 the registers hold all the state, wherever the thread has stopped. */
bool processor_prepare_return(pid_t id, const processor_registers *own)
{
	(void) id, (void) own;
	return true;
}

bool processor_allows_call(pid_t id)
{
	(void) id;
	return true;
}

bool registers_read(pid_t id, processor_registers *ret)
{
	return !ptrace(PTRACE_GETREGS, id, NULL, &ret->general);
}

bool registers_write(pid_t id, const processor_registers *registers)
{
	return !ptrace(PTRACE_SETREGS, id, NULL, &registers->general);
}

bool registers_are_entering_call(const processor_registers *registers)
{
	return (long) RESULT_OF(registers) == -ENOSYS;
}

void registers_describe(pid_t id, const processor_registers *registers,
			struct thread_registers *ret)
{
	const struct user_regs_struct *in = &registers->general;

	(void) id;
	*ret = (struct thread_registers){ .instruction = in->rip,
					  .count = 17,
					  .values = { in->rax, in->rdx, in->rcx, in->rbx, in->rsi,
						      in->rdi, in->rbp, in->rsp, in->r8, in->r9,
						      in->r10, in->r11, in->r12, in->r13, in->r14,
						      in->r15, in->rip } };
}

uintptr_t registers_thread_pointer(pid_t id, const processor_registers *registers)
{
	(void) id;
	return registers->general.fs_base;
}

void registers_jump(processor_registers *registers, uintptr_t instruction, uintptr_t stack)
{
	CALL_OF(registers) = NO_CALL;
	INSTRUCTION_OF(registers) = instruction;
	STACK_OF(registers) = stack;
}

static void pass_three(processor_registers *registers, const uintptr_t *arguments)
{
	registers->general.rdi = arguments[0];
	registers->general.rsi = arguments[1];
	registers->general.rdx = arguments[2];
}

/* The return address is in the frame already, just below where rt_sigreturn looks. */
void registers_pass_to_function(processor_registers *registers, const uintptr_t arguments[3],
				uintptr_t return_address)
{
	pass_three(registers, arguments);
	registers->general.rcx = 0;
	registers->general.eflags &= ~DIRECTION_FLAG;
	STACK_OF(registers) -= sizeof(return_address);
}

void registers_replace_call(processor_registers *registers, long number,
			    const uintptr_t arguments[4])
{
	CALL_OF(registers) = number;
	pass_three(registers, arguments);
	registers->general.r10 = arguments[3];
}

#endif
