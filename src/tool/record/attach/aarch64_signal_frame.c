/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/processor.h"

#ifdef __aarch64__

#include <string.h>
#include <sys/param.h>

#include "tool/base/system/proc_files.h"

enum {
	RECORD_ALIGNMENT = 16,
	/* A record of zeros ends each list of records. */
	END_SIZE = RECORD_ALIGNMENT,
};

struct aarch64_signal_frame {
	siginfo_t cause;
	ucontext_t context;
	/* The records begin in the context's last member, and long vectors take them beyond it. */
	char more_records[sizeof(processor_vectors)];
};

#define FIRST_RECORD_OFFSET offsetof(struct aarch64_signal_frame, context.uc_mcontext.__reserved)
#define SCALABLE_RECORD_OFFSET \
	(FIRST_RECORD_OFFSET + sizeof(struct fpsimd_context) + sizeof(struct extra_context) + \
	 END_SIZE)

static size_t scalable_registers_size(const processor_vectors *vectors)
{
	return SVE_SIG_REGS_SIZE((size_t) sve_vq_from_vl(vectors->scalable.header.vector_size));
}

static size_t scalable_record_size(const processor_vectors *vectors)
{
	return roundup(SVE_SIG_REGS_OFFSET + scalable_registers_size(vectors), RECORD_ALIGNMENT);
}

static size_t frame_size(const processor_vectors *vectors)
{
	const size_t least = offsetof(struct aarch64_signal_frame, more_records);

	if (!vectors->are_scalable)
		return least;
	return MAX(least, SCALABLE_RECORD_OFFSET + scalable_record_size(vectors) + END_SIZE);
}

static void describe_plain_vectors(char *frame, const struct user_fpsimd_struct *plain)
{
	struct fpsimd_context record = { .head = { FPSIMD_MAGIC, sizeof(record) },
					 .fpsr = plain->fpsr,
					 .fpcr = plain->fpcr };

	memcpy(record.vregs, plain->vregs, sizeof(record.vregs));
	memcpy(frame + FIRST_RECORD_OFFSET, &record, sizeof(record));
}

/* SVE's registers go in a second list of records, which unlike the first may have any length. */
static void describe_scalable_vectors(char *frame, uintptr_t frame_at,
				      const processor_vectors *vectors)
{
	const struct sve_context record = { .head = { SVE_MAGIC, scalable_record_size(vectors) },
					    .vl = vectors->scalable.header.vector_size };
	const struct extra_context list = { .head = { EXTRA_MAGIC, sizeof(list) },
					    .datap = frame_at + SCALABLE_RECORD_OFFSET,
					    .size = record.head.size + END_SIZE };

	memcpy(frame + FIRST_RECORD_OFFSET + sizeof(struct fpsimd_context), &list, sizeof(list));
	memcpy(frame + SCALABLE_RECORD_OFFSET, &record, sizeof(record));
	memcpy(frame + SCALABLE_RECORD_OFFSET + SVE_SIG_REGS_OFFSET, vectors->scalable.registers,
	       scalable_registers_size(vectors));
}

/* The return address goes in a register, and not in the frame. */
uintptr_t signal_frame_push(pid_t id, uintptr_t top, const struct thread_context *context,
			    uintptr_t return_address)
{
	/* The kernel restarts no call after a signal's return, so the frame does it. */
	const struct user_regs_struct general = registers_before_call(&context->registers);
	const size_t size = frame_size(&context->vectors);
	const uintptr_t frame_at = (top - size) & -(uintptr_t) RECORD_ALIGNMENT;
	struct aarch64_signal_frame frame = {
		.context = { .uc_stack.ss_flags = KEEPS_ALTERNATE_STACK,
			     .uc_mcontext = { .sp = general.sp,
					      .pc = general.pc,
					      .pstate = general.pstate } }
	};

	(void) return_address;
	memcpy(frame.context.uc_mcontext.regs, general.regs, sizeof(general.regs));
	memcpy(&frame.context.uc_sigmask, &context->blocked, sizeof(context->blocked));
	describe_plain_vectors((char *) &frame, &context->vectors.plain);
	if (context->vectors.are_scalable)
		describe_scalable_vectors((char *) &frame, frame_at, &context->vectors);
	return proc_write_memory(id, frame_at, &frame, size) ? frame_at : 0;
}

#endif
