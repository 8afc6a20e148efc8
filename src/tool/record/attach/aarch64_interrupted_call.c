/* SPDX-License-Identifier: MIT */
/*
 * On aarch64 the kernel prepares a call's restart before it stops the thread, and keeps to itself
 * which call that was and how it will restart. Only a stop on the way out of a call shows both. So
 * we take the thread through its call once more, both when we stop it and when we give it back.
 */
#include "tool/record/attach/processor.h"

#ifdef __aarch64__

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tool/base/system/proc_files.h"
#include "tool/record/attach/stops.h"

#define SYSTEM_CALL_INSTRUCTION UINT32_C(0xd4000001)

enum {
	/* Older C libraries have no names for these. */
	GET_SYSCALL_INFO = 0x420e,
	EPOLL_PWAIT2_CALL = 441,
};

static bool is_call_instruction(pid_t id, uintptr_t address)
{
	uint32_t instruction;

	return proc_read_memory(id, address, &instruction, sizeof(instruction)) &&
	       instruction == SYSTEM_CALL_INSTRUCTION;
}

/* The kernel shows its copy of the argument only at a seccomp stop, so we fake such a stop. */
static bool read_first_argument(pid_t id, unsigned long long *ret)
{
	struct {
		uint64_t kind_and_architecture, instruction, stack, number, arguments[6];
	} call = { 0 };
	siginfo_t cause, of_filter;
	long size;

	if (ptrace(PTRACE_GETSIGINFO, id, NULL, &cause))
		return false;
	of_filter = (siginfo_t){ .si_signo = cause.si_signo,
				 .si_code = SIGTRAP | PTRACE_EVENT_SECCOMP << 8 };
	ptrace(PTRACE_SETSIGINFO, id, NULL, &of_filter);
	size = ptrace((enum __ptrace_request) GET_SYSCALL_INFO, id, sizeof(call), &call);
	ptrace(PTRACE_SETSIGINFO, id, NULL, &cause);
	*ret = call.arguments[0];
	return size >= (long) sizeof(call);
}

/* For a thread that sleeps in a call, its line in /proc ends in the stack and the instruction. */
static bool was_asleep_at(const char *line, const processor_registers *registers)
{
	char ending[48];
	const char *found;

	snprintf(ending, sizeof(ending), " 0x%llx 0x%llx", STACK_OF(registers),
		 INSTRUCTION_OF(registers));
	found = strstr(line, ending);
	return *line != '-' && found && !strcmp(found, ending);
}

static bool is_epoll_wait(pid_t id, const processor_registers *call)
{
	char name[32], target[32] = "";

	snprintf(name, sizeof(name), "fd/%d", (int) call->first_argument);
	return (CALL_OF(call) == SYS_epoll_pwait || CALL_OF(call) == EPOLL_PWAIT2_CALL) &&
	       readlink(proc_path(id, name).text, target, sizeof(target) - 1) > 0 &&
	       !strcmp(target, "anon_inode:[eventpoll]");
}

/*
 * epoll_wait and a few others fail for any stop. This puts the thread before such a call again.
 *
 * A thread that is just back from a handler has the same registers, but its call has rightly
 * failed, and the kernel's copy of the argument is whatever the handler left. That cannot be if we
 * have seen the thread asleep in the call since we seized it. Otherwise we repeat only a wait on
 * what is indeed an epoll set, for which the signal might as well have come just before the call.
 */
static bool undo_failure(pid_t id, const char *call_before, processor_registers *registers)
{
	processor_registers call = *registers;

	CALL_OF(&call) = (int) call.general.regs[CALL_NUMBER_REGISTER];
	if ((long) RESULT_OF(&call) != -EINTR || CALL_OF(&call) == SYS_close ||
	    !is_call_instruction(id, INSTRUCTION_OF(&call) - INSTRUCTION_SIZE) ||
	    !read_first_argument(id, &call.first_argument) ||
	    !(was_asleep_at(call_before, &call) || is_epoll_wait(id, &call)))
		return false;
	RESULT_OF(&call) = -RESTARTS_UNLESS_HANDLED;
	registers->general = registers_before_call(&call);
	return registers_write(id, registers);
}

static int resume(pid_t id, enum __ptrace_request how, bool interrupts)
{
	if (interrupts)
		ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
	return ptrace(how, id, NULL, NULL) ? THREAD_HAS_ENDED : stop_await(id, FOR_EVER);
}

/* For a thread on its way into a call, which had these registers before it. */
static int interrupt_call(pid_t id, processor_registers *registers)
{
	processor_registers after;
	int status = resume(id, PTRACE_SYSCALL, true);

	if (status < 0 || !registers_read(id, &after))
		return THREAD_HAS_ENDED;
	if (CALL_OF(&after) == NO_CALL ||
	    (!call_will_restart(&after) && (long) RESULT_OF(&after) != -EINTR)) {
		/* The call is over. Only another kind of stop shows all the registers. */
		status = resume(id, PTRACE_CONT, true);
		return registers_read(id, registers) ? status : THREAD_HAS_ENDED;
	}
	/* The kernel may have put restart_syscall in its place, which no signal frame can use. */
	CALL_OF(registers) = (int) registers->general.regs[CALL_NUMBER_REGISTER];
	registers->first_argument = registers->general.regs[0];
	RESULT_OF(registers) = RESULT_OF(&after);
	INSTRUCTION_OF(registers) = INSTRUCTION_OF(&after);
	return status;
}

int processor_interrupt(pid_t id, processor_registers *ret)
{
	const struct proc_text call_before = proc_line(proc_path(id, "syscall").text, "");
	processor_registers as_found;
	bool is_undone;
	int status;

	ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
	status = stop_await(id, FOR_EVER);
	if (status < 0 || !registers_read(id, ret))
		return THREAD_HAS_ENDED;
	as_found = *ret;
	is_undone = (!stop_is_for_handler(id, status) || stop_is_for_sample(id, status)) &&
		    undo_failure(id, call_before.text, ret);
	if (!stop_is_ours(status) || !is_call_instruction(id, INSTRUCTION_OF(ret)))
		return status;
	do
		status = resume(id, PTRACE_SYSCALL, false);
	while (stop_is_for_sample(id, status));
	if (status < 0)
		return status;
	if (stop_is_at_call(status))
		return interrupt_call(id, ret);
	if (is_undone && stop_is_for_handler(id, status))
		registers_write(id, &as_found);
	return registers_read(id, ret) ? status : THREAD_HAS_ENDED;
}

static bool run_to_stop_at_call(pid_t id)
{
	int status = 0;

	do {
		if (ptrace(PTRACE_SYSCALL, id, NULL, stop_signal(status)))
			return false;
		status = stop_await(id, FOR_EVER);
	} while (status >= 0 && !stop_is_at_call(status));
	return status >= 0;
}

/*
 * The kernel restarts a call with the argument that it has copied on the way in. So the thread
 * enters rt_sigreturn with that argument, and we skip the call. At each step, a thread that is let
 * go still returns through its frame.
 */
bool processor_prepare_return(pid_t id, const processor_registers *own)
{
	processor_registers at_return;

	if (!call_will_restart(own))
		return true;
	if (!registers_read(id, &at_return))
		return false;
	at_return.general.regs[0] = own->first_argument;
	at_return.general.regs[DIRECTION_REGISTER] = own->general.regs[DIRECTION_REGISTER];
	return registers_write(id, &at_return) && run_to_stop_at_call(id) &&
	       registers_write(id, &at_return) && run_to_stop_at_call(id) &&
	       register_set_write(id, NT_ARM_SYSTEM_CALL, &own->call, sizeof(own->call));
}

#endif
