/* SPDX-License-Identifier: MIT */
/* aarch64's part of processor.h. */
#ifndef TOOL_RECORD_ATTACH_AARCH64_REGISTERS_H
#define TOOL_RECORD_ATTACH_AARCH64_REGISTERS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/user.h>

#include "common/base/thread_descriptor.h"

typedef struct aarch64_registers processor_registers;
typedef struct aarch64_vectors processor_vectors;

struct aarch64_registers {
	struct user_regs_struct general;
	int call;
	/* The result overwrites x0, so this is known only for a call that will restart. */
	unsigned long long first_argument;
};

#define INSTRUCTION_OF(registers) ((registers)->general.pc)
#define STACK_OF(registers) ((registers)->general.sp)
#define CALL_OF(registers) ((registers)->call)
#define SECOND_ARGUMENT_OF(registers) ((registers)->general.regs[1])
#define RESULT_OF(registers) ((registers)->general.regs[0])

enum {
	INSTRUCTION_SIZE = 4,
	/* At a system call stop, ptrace shows entry or exit in x7, and ignores writes to it. */
	DIRECTION_REGISTER = 7,
	CALL_NUMBER_REGISTER = 8,
};

/* What ptrace gives for SVE. The registers follow it, in the order that a signal's frame has. */
struct scalable_header {
	uint32_t size, largest_size;
	uint16_t vector_size, largest_vector_size, flags, reserved;
};

struct aarch64_vectors {
	struct user_fpsimd_struct plain;
	/* False after a system call, which discards SVE's state beyond the plain registers. */
	bool are_scalable;
	struct {
		struct scalable_header header;
		/* Vectors have at most 256 bytes, of which 32 and the predicates take 8736. */
		char registers[9216];
	} scalable;
};

/* mov x8, #SYS_rt_sigreturn; svc #0 */
#define SIGNAL_RETURN_CODE "\x68\x11\x80\xd2\x01\0\0\xd4"
#define IS_SIGNAL_RETURN_IN_LIBC false

/* glibc's descriptor of a thread ends at the thread's pointer. Its exact start does not matter. */
#define DESCRIPTOR_OFFSET (-DESCRIPTOR_SIZE)

/* Returns the size that it has read, or 0 if the kernel or the processor has no such set. */
size_t register_set_read(pid_t id, long set, void *ret, size_t size);
bool register_set_write(pid_t id, long set, const void *values, size_t size);

/* The registers with which the thread makes its interrupted call again. Others stay as they are. */
struct user_regs_struct registers_before_call(const processor_registers *registers);

#endif
