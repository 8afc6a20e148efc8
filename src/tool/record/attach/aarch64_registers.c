/* SPDX-License-Identifier: MIT */
#include "tool/record/attach/processor.h"

#ifdef __aarch64__

#include <elf.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

enum {
	LINK_REGISTER = 30,
	DWARF_STACK_POINTER = 31,
	/* In pstate: the kind of the last branch, for which BTI wants a landing pad. */
	BRANCH_TYPE = 3 << 10,
	/* Older C libraries have no names for these. */
	SIGNATURE_MASKS_SET = 0x406,
	STREAMING_VECTORS_SET = 0x40b,
	MATRIX_SET = 0x40c,
	/* In a scalable header's flags. */
	HAS_SCALABLE_REGISTERS = 1,
};

size_t register_set_read(pid_t id, long set, void *ret, size_t size)
{
	struct iovec area = { ret, size };

	return ptrace(PTRACE_GETREGSET, id, set, &area) ? 0 : area.iov_len;
}

bool register_set_write(pid_t id, long set, const void *values, size_t size)
{
	return !ptrace(PTRACE_SETREGSET, id, set, &(struct iovec){ (void *) values, size });
}

bool registers_read(pid_t id, processor_registers *ret)
{
	*ret = (processor_registers){ 0 };
	return register_set_read(id, NT_PRSTATUS, &ret->general, sizeof(ret->general)) &&
	       register_set_read(id, NT_ARM_SYSTEM_CALL, &ret->call, sizeof(ret->call));
}

/* In this order, a thread that is let go in between never skips a call and then runs on past it. */
bool registers_write(pid_t id, const processor_registers *registers)
{
	return register_set_write(id, NT_PRSTATUS, &registers->general,
				  sizeof(registers->general)) &&
	       register_set_write(id, NT_ARM_SYSTEM_CALL, &registers->call,
				  sizeof(registers->call));
}

bool registers_are_entering_call(const processor_registers *registers)
{
	return !registers->general.regs[DIRECTION_REGISTER];
}

struct user_regs_struct registers_before_call(const processor_registers *registers)
{
	struct user_regs_struct before = registers->general;

	if (call_will_restart(registers)) {
		before.regs[0] = registers->first_argument;
		before.pc -= INSTRUCTION_SIZE;
	}
	return before;
}

void registers_describe(pid_t id, const processor_registers *registers,
			struct thread_registers *ret)
{
	struct {
		uint64_t of_data, of_code;
	} masks = { 0 };

	register_set_read(id, SIGNATURE_MASKS_SET, &masks, sizeof(masks));
	*ret = (struct thread_registers){ .instruction = INSTRUCTION_OF(registers),
					  .count = DWARF_STACK_POINTER + 1,
					  .signature_bits = masks.of_code };
	memcpy(ret->values, registers->general.regs, sizeof(registers->general.regs));
	ret->values[LINK_REGISTER] &= ~masks.of_code;
	ret->values[DWARF_STACK_POINTER] = STACK_OF(registers);
}

uintptr_t registers_thread_pointer(pid_t id, const processor_registers *registers)
{
	uintptr_t pointer = 0;

	(void) registers;
	register_set_read(id, NT_ARM_TLS, &pointer, sizeof(pointer));
	return pointer;
}

void registers_jump(processor_registers *registers, uintptr_t instruction, uintptr_t stack)
{
	/* The kernel must not find a restart code beside the new instruction. */
	if (call_will_restart(registers))
		RESULT_OF(registers) = 0;
	CALL_OF(registers) = NO_CALL;
	INSTRUCTION_OF(registers) = instruction;
	STACK_OF(registers) = stack;
	registers->general.pstate &= ~(uint64_t) BRANCH_TYPE;
}

/* The function signs its return address itself, if it is built to. */
void registers_pass_to_function(processor_registers *registers, const uintptr_t arguments[3],
				uintptr_t return_address)
{
	memcpy(registers->general.regs, arguments, 3 * sizeof(*arguments));
	registers->general.regs[3] = 0;
	registers->general.regs[LINK_REGISTER] = return_address;
}

void registers_replace_call(processor_registers *registers, long number,
			    const uintptr_t arguments[4])
{
	CALL_OF(registers) = (int) number;
	memcpy(registers->general.regs, arguments, 4 * sizeof(*arguments));
}

/* SME's streaming mode forbids most vector instructions, and its matrix has rules for callers. */
bool processor_allows_call(pid_t id)
{
	struct scalable_header streaming = { 0 }, matrix = { 0 };

	register_set_read(id, STREAMING_VECTORS_SET, &streaming, sizeof(streaming));
	register_set_read(id, MATRIX_SET, &matrix, sizeof(matrix));
	return !(streaming.flags & HAS_SCALABLE_REGISTERS) && matrix.size <= sizeof(matrix);
}

bool vectors_read(pid_t id, processor_vectors *ret)
{
	ret->are_scalable =
		register_set_read(id, NT_ARM_SVE, &ret->scalable, sizeof(ret->scalable)) &&
		ret->scalable.header.flags & HAS_SCALABLE_REGISTERS;
	return (!ret->are_scalable || ret->scalable.header.size <= sizeof(ret->scalable)) &&
	       register_set_read(id, NT_PRFPREG, &ret->plain, sizeof(ret->plain));
}

bool vectors_write(pid_t id, processor_vectors *vectors)
{
	if (vectors->are_scalable)
		return register_set_write(id, NT_ARM_SVE, &vectors->scalable,
					  vectors->scalable.header.size);
	return register_set_write(id, NT_PRFPREG, &vectors->plain, sizeof(vectors->plain));
}

#endif
