/* SPDX-License-Identifier: MIT */
/* x86-64's part of processor.h. */
#ifndef TOOL_RECORD_ATTACH_X86_64_REGISTERS_H
#define TOOL_RECORD_ATTACH_X86_64_REGISTERS_H

#include <stddef.h>
#include <sys/user.h>

typedef struct x86_64_registers processor_registers;
typedef struct x86_64_vectors processor_vectors;

struct x86_64_registers {
	struct user_regs_struct general;
};

#define INSTRUCTION_OF(registers) ((registers)->general.rip)
#define STACK_OF(registers) ((registers)->general.rsp)
#define CALL_OF(registers) ((registers)->general.orig_rax)
#define SECOND_ARGUMENT_OF(registers) ((registers)->general.rsi)
#define RESULT_OF(registers) ((registers)->general.rax)

/* The area that XSAVE writes. */
struct x86_64_vectors {
	size_t size;
	char bytes[16384];
};

/* mov $SYS_rt_sigreturn, %rax; syscall */
#define SIGNAL_RETURN_CODE "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"
#define IS_SIGNAL_RETURN_IN_LIBC true

/* From a thread's pointer to glibc's descriptor of it. */
#define DESCRIPTOR_OFFSET 0

#endif
