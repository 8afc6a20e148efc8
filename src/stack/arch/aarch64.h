/* SPDX-License-Identifier: MIT */
/* The walker's definitions for aarch64. arch.h describes each of them. */
#ifndef STACK_ARCH_AARCH64_H
#define STACK_ARCH_AARCH64_H

#include <signal.h>

enum {
	ARCH_FP = 29,
	ARCH_SP = 31,
	ARCH_PC = 32,
	ARCH_RETURN_ADDRESS_ON_TOP = false,
	ARCH_LONGEST_CALL = 4,
	ARCH_SIGNAL_RETURN_SIZE = 8,
	ARCH_SIGNAL_RETURN_SPLIT = 4,
};

static inline bool arch_follows_call(const uint8_t before[ARCH_LONGEST_CALL])
{
	uint32_t instruction;

	memcpy(&instruction, before, sizeof(instruction));
	return (instruction & 0xfc000000) == 0x94000000 || /* bl */
	       (instruction & 0xfffffc1f) == 0xd63f0000 || /* blr */
	       (instruction & 0xfefff800) == 0xd63f0800;   /* blraa and its variants */
}

static inline bool arch_is_signal_return(const uint8_t code[ARCH_SIGNAL_RETURN_SIZE])
{
	uint64_t instructions;

	/* mov x8, #SYS_rt_sigreturn; svc #0 */
	memcpy(&instructions, code, sizeof(instructions));
	return instructions == UINT64_C(0xd4000001d2801168);
}

static inline uintptr_t arch_signal_context(uintptr_t sp)
{
	return sp + sizeof(siginfo_t);
}

/* The context stores x0 to x30, sp and pc consecutively, in the order of their DWARF numbers. */
static inline uintptr_t arch_context_slot(uintptr_t context, unsigned dwarf_register)
{
	if (dwarf_register > ARCH_PC)
		return 0;
	return context + __builtin_offsetof(ucontext_t, uc_mcontext.regs) +
	       dwarf_register * sizeof(uint64_t);
}

static inline uintptr_t arch_strip(uintptr_t return_address)
{
	register uintptr_t link __asm__("x30") = return_address;

	/* xpaclri, which does nothing on a processor without pointer authentication. */
	__asm__("hint #7" : "+r"(link));
	return link;
}

static inline uintptr_t arch_address_mask(void)
{
	/*
	 * xpaclri fills the signature's bits with bit 55, which is 0 in every user-space address.
	 */
	const uintptr_t kernel_half = (uintptr_t) 1 << 55;

	return arch_strip(~kernel_half) | kernel_half;
}

/* Stores the caller's x29, x30 and sp. No builtin gives the CFA on both gcc and clang. */
void arch_save_registers(uintptr_t registers[3]);

#define ARCH_FRAME_HERE(name) \
	uintptr_t name##_registers[3]; \
	arch_save_registers(name##_registers); \
	struct frame_state name = { \
		.pc_slot = (uintptr_t) &name##_registers[1], \
		.raw_pc = name##_registers[1], \
		.sp = name##_registers[2], \
		.fp_slot = (uintptr_t) name##_registers, \
	}

static inline uintptr_t arch_fiber_return(const ucontext_t *fiber)
{
	return fiber->uc_mcontext.regs[30];
}

#endif
