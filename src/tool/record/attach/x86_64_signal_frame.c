/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/processor.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <elf.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include "tool/base/system/proc_files.h"

enum {
	SYSCALL_INSTRUCTION_SIZE = 2,
	/* Of the area that XSAVE writes. */
	VECTORS_DESCRIPTION = 464,
	VECTORS_IN_USE = 512,
	SMALLEST_VECTORS = 576,
	VECTORS_ALIGNMENT = 64,
};

struct x86_64_signal_frame {
	uintptr_t return_address;
	ucontext_t context;
};

bool vectors_read(pid_t id, processor_vectors *ret)
{
	struct iovec area = { ret->bytes, sizeof(ret->bytes) };
	const bool is_read = !ptrace(PTRACE_GETREGSET, id, (long) NT_X86_XSTATE, &area);

	ret->size = area.iov_len;
	return is_read;
}

bool vectors_write(pid_t id, processor_vectors *vectors)
{
	return !ptrace(PTRACE_SETREGSET, id, (long) NT_X86_XSTATE,
		       &(struct iovec){ vectors->bytes, vectors->size });
}

/* ptrace's XSAVE area covers every feature, but a signal frame's only those that are in use. */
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

static void describe_registers(greg_t *out, const processor_registers *registers)
{
	struct user_regs_struct in = registers->general;

	/* The kernel restarts no call after a signal's return, so the frame does it. */
	if (call_will_restart(registers)) {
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

uintptr_t signal_frame_push(pid_t id, uintptr_t top, const struct thread_context *context,
			    uintptr_t return_address)
{
	struct x86_64_signal_frame frame = { return_address,
					     { .uc_stack.ss_flags = KEEPS_ALTERNATE_STACK } };
	char vectors[sizeof(context->vectors.bytes) + FP_XSTATE_MAGIC2_SIZE];
	uintptr_t vectors_at, frame_at;
	size_t size;

	memcpy(vectors, context->vectors.bytes, sizeof(context->vectors.bytes));
	size = describe_vectors(vectors);
	vectors_at = (top - size) & -(uintptr_t) VECTORS_ALIGNMENT;
	frame_at = ((vectors_at - sizeof(frame)) & -(uintptr_t) 16) - sizeof(return_address);
	describe_registers(frame.context.uc_mcontext.gregs, &context->registers);
	frame.context.uc_mcontext.fpregs = (void *) vectors_at;
	memcpy(&frame.context.uc_sigmask, &context->blocked, sizeof(context->blocked));
	return proc_write_memory(id, vectors_at, vectors, size) &&
			       proc_write_memory(id, frame_at, &frame, sizeof(frame))
		       ? frame_at + sizeof(return_address)
		       : 0;
}

#endif
