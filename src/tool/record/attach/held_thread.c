#include "tool/record/attach/held_thread.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "tool/record/attach/proc_files.h"

enum {
	/* What the kernel leaves in rax of a call that it will restart. */
	RESTARTS_FIRST = 512,
	RESTARTS_UNLESS_HANDLED = 514,
	RESTARTS_LAST = 516,
	SYSCALL_INSTRUCTION_SIZE = 2,
	RED_ZONE = 128,
	DIRECTION_FLAG = 1 << 10,
	/* Of the area that XSAVE writes. */
	VECTORS_DESCRIPTION = 464,
	VECTORS_IN_USE = 512,
	SMALLEST_VECTORS = 576,
	LARGEST_VECTORS = 16384,
	VECTORS_ALIGNMENT = 64,
	SYSCALL_STOP = SIGTRAP | 0x80,
};

struct thread_context {
	struct user_regs_struct registers;
	uint64_t blocked;
	size_t vectors_size;
	char vectors[LARGEST_VECTORS];
};

struct signal_frame {
	uintptr_t return_address;
	ucontext_t context;
};

static bool will_restart(const struct user_regs_struct *registers)
{
	long error = -(long) registers->rax;

	return (long) registers->orig_rax >= 0 && error >= RESTARTS_FIRST && error <= RESTARTS_LAST;
}

/* Returns the status, or -1 if the thread has ended. */
static int await_stop(pid_t id)
{
	int status;

	return waitpid(id, &status, __WALL) == id && WIFSTOPPED(status) ? status : -1;
}

/* The signal that the thread was about to get, or 0. */
static long signal_of(int status)
{
	return status >> 16 || WSTOPSIG(status) == SYSCALL_STOP ? 0 : WSTOPSIG(status);
}

bool thread_hold(struct held_thread *thread, pid_t id)
{
	struct user_regs_struct registers;
	int status;

	if (ptrace(PTRACE_SEIZE, id, NULL, (long) PTRACE_O_TRACESYSGOOD))
		return false;
	ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
	status = await_stop(id);
	if (status < 0 || ptrace(PTRACE_GETREGS, id, NULL, &registers))
		return false;
	/* epoll_wait and a few others fail for any stop. Only a handler should make them. */
	if ((long) registers.orig_rax >= 0 && registers.orig_rax != SYS_close &&
	    (long) registers.rax == -EINTR) {
		registers.rax = -RESTARTS_UNLESS_HANDLED;
		ptrace(PTRACE_SETREGS, id, NULL, &registers);
	}
	if (status >> 16 != PTRACE_EVENT_STOP || WSTOPSIG(status) != SIGTRAP) {
		ptrace(PTRACE_DETACH, id, NULL, signal_of(status));
		return false;
	}
	*thread = (struct held_thread){ id, registers.rip, registers.rsp,
					will_restart(&registers) ? (long) registers.orig_rax : -1,
					(long) registers.rsi };
	return true;
}

void thread_release(const struct held_thread *thread)
{
	ptrace(PTRACE_DETACH, thread->id, NULL, NULL);
}

static bool save(pid_t id, struct thread_context *context)
{
	struct iovec vectors = { context->vectors, sizeof(context->vectors) };
	bool is_saved =
		!ptrace(PTRACE_GETREGS, id, NULL, &context->registers) &&
		!ptrace(PTRACE_GETSIGMASK, id, sizeof(context->blocked), &context->blocked) &&
		!ptrace(PTRACE_GETREGSET, id, (long) NT_X86_XSTATE, &vectors);

	context->vectors_size = vectors.iov_len;
	return is_saved;
}

/* ptrace's area has room for every feature, and a handler's only for those that the thread may use.
 */
static size_t describe_vectors(char *vectors)
{
	struct _fpx_sw_bytes description = { .magic1 = FP_XSTATE_MAGIC1,
					     .xstate_size = SMALLEST_VECTORS };
	const uint32_t end_mark = FP_XSTATE_MAGIC2;

	memcpy(&description.xstate_bv, vectors + VECTORS_IN_USE, sizeof(description.xstate_bv));
	for (unsigned feature = 2, size, offset, unused; feature < 64; feature++) {
		if (description.xstate_bv >> feature & 1) {
			__cpuid_count(0xd, feature, size, offset, unused, unused);
			description.xstate_size = MAX(description.xstate_size, offset + size);
		}
	}
	/* x87 and SSE, whose control words count even when their registers are unused. */
	description.xstate_bv |= 3;
	description.extended_size = description.xstate_size + sizeof(end_mark);
	memcpy(vectors + VECTORS_DESCRIPTION, &description, sizeof(description));
	memcpy(vectors + description.xstate_size, &end_mark, sizeof(end_mark));
	return description.extended_size;
}

static void describe_registers(greg_t *out, struct user_regs_struct in)
{
	/* The kernel restarts no call after a signal's return, so the frame does it. */
	if (will_restart(&in)) {
		in.rax = in.orig_rax;
		in.rip -= SYSCALL_INSTRUCTION_SIZE;
	}
	const unsigned long long values[] = { in.r8,
					      in.r9,
					      in.r10,
					      in.r11,
					      in.r12,
					      in.r13,
					      in.r14,
					      in.r15,
					      in.rdi,
					      in.rsi,
					      in.rbp,
					      in.rbx,
					      in.rdx,
					      in.rax,
					      in.rcx,
					      in.rsp,
					      in.rip,
					      in.eflags,
					      in.cs | in.ss << 48 };

	memcpy(out, values, sizeof(values));
}

/* Returns the frame's address, or 0. */
static uintptr_t push_frame(pid_t id, uintptr_t top, const struct thread_context *context,
			    uintptr_t return_address)
{
	/* The kernel ignores an alternate stack that is not valid, and keeps the thread's own. */
	struct signal_frame frame = { return_address,
				      { .uc_stack.ss_flags = SS_ONSTACK | SS_DISABLE } };
	char vectors[LARGEST_VECTORS + FP_XSTATE_MAGIC2_SIZE];
	uintptr_t vectors_at, frame_at;
	size_t size;

	memcpy(vectors, context->vectors, sizeof(context->vectors));
	size = describe_vectors(vectors);
	vectors_at = (top - size) & -(uintptr_t) VECTORS_ALIGNMENT;
	frame_at = ((vectors_at - sizeof(frame)) & -(uintptr_t) 16) - sizeof(return_address);
	describe_registers(frame.context.uc_mcontext.gregs, context->registers);
	frame.context.uc_mcontext.fpregs = (void *) vectors_at;
	memcpy(&frame.context.uc_sigmask, &context->blocked, sizeof(context->blocked));
	return proc_write_memory(id, vectors_at, vectors, size) &&
			       proc_write_memory(id, frame_at, &frame, sizeof(frame))
		       ? frame_at
		       : 0;
}

/* Runs it until it asks the kernel to return through our frame. */
static bool await_return(pid_t id, uintptr_t frame_at, struct user_regs_struct *ret)
{
	for (int status = 0; !ptrace(PTRACE_SYSCALL, id, NULL, status ? signal_of(status) : 0L);) {
		status = await_stop(id);
		if (status < 0 || ptrace(PTRACE_GETREGS, id, NULL, ret))
			break;
		if (WSTOPSIG(status) == SYSCALL_STOP && ret->orig_rax == SYS_rt_sigreturn &&
		    ret->rsp == frame_at + sizeof(uintptr_t))
			return true;
	}
	return false;
}

/*
 * We return in the frame's place, from a stop like the first one. The kernel then restarts a sleep
 * with the time that is left, and fails a call for a signal that has come meanwhile.
 */
static bool restore(pid_t id, struct thread_context *context, struct user_regs_struct *at_return,
		    uintptr_t signal_return)
{
	int status = 0;

	at_return->orig_rax = -1;
	at_return->rip = signal_return;
	if (ptrace(PTRACE_SETREGS, id, NULL, at_return) || ptrace(PTRACE_INTERRUPT, id, NULL, NULL))
		return false;
	while (status >> 16 != PTRACE_EVENT_STOP) {
		if (ptrace(PTRACE_CONT, id, NULL, status ? signal_of(status) : 0L) ||
		    (status = await_stop(id)) < 0)
			return false;
	}
	if (ptrace(PTRACE_SETREGSET, id, (long) NT_X86_XSTATE,
		   &(struct iovec){ context->vectors, context->vectors_size }))
		return true;
	ptrace(PTRACE_SETSIGMASK, id, sizeof(context->blocked), &context->blocked);
	ptrace(PTRACE_SETREGS, id, NULL, &context->registers);
	return true;
}

enum call_result thread_call(const struct held_thread *thread, const struct landmarks *landmarks,
			     const struct remote_call *call)
{
	const uintptr_t data_at = (thread->stack - RED_ZONE - call->size) & -(uintptr_t) 16;
	const uint64_t all_signals = UINT64_MAX;
	struct thread_context context = { 0 };
	struct user_regs_struct registers;
	uintptr_t frame_at, errno_at;
	pid_t id = thread->id;
	int saved_errno;

	if (!save(id, &context) || !proc_write_memory(id, data_at, call->data, call->size))
		return CALL_NOT_BEGUN;
	errno_at = context.registers.fs_base + landmarks->errno_offset;
	frame_at = push_frame(id, data_at, &context, landmarks->signal_return);
	registers = context.registers;
	registers.rip = call->function;
	registers.rsp = frame_at;
	registers.rdi = data_at;
	registers.rsi = call->number;
	registers.orig_rax = -1;
	registers.eflags &= ~DIRECTION_FLAG;
	if (!frame_at || !proc_read_memory(id, errno_at, &saved_errno, sizeof(saved_errno)) ||
	    ptrace(PTRACE_SETREGS, id, NULL, &registers))
		return CALL_NOT_BEGUN;
	/* Only now, since it is the frame that unblocks them if we die. */
	ptrace(PTRACE_SETSIGMASK, id, sizeof(all_signals), &all_signals);
	if (!await_return(id, frame_at, &registers))
		return CALL_LOST;
	proc_read_memory(id, data_at, call->data, call->size);
	proc_write_memory(id, errno_at, &saved_errno, sizeof(saved_errno));
	return restore(id, &context, &registers, landmarks->signal_return) ? CALL_RETURNED
									   : CALL_LOST;
}

#else

bool thread_hold(struct held_thread *thread, pid_t id)
{
	(void) thread, (void) id;
	return false;
}

void thread_release(const struct held_thread *thread)
{
	(void) thread;
}

enum call_result thread_call(const struct held_thread *thread, const struct landmarks *landmarks,
			     const struct remote_call *call)
{
	(void) thread, (void) landmarks, (void) call;
	return CALL_NOT_BEGUN;
}

#endif
