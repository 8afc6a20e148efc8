/* SPDX-License-Identifier: MIT */
/* The walker's definitions for 32-bit ARM. arch.h describes each of them. */
#ifndef STACK_ARCH_ARM_H
#define STACK_ARCH_ARM_H

/* The frame pointer is r7 in Thumb code and r11 in ARM code, and one stack can have both. */
#define ARCH_HAS_SECOND_FP 1
#define ARCH_HAS_MODES 1

enum {
	ARCH_FP = 7,
	ARCH_SECOND_FP = 11,
	ARCH_SP = 13,
	ARCH_PC = 15,
	ARCH_RETURN_ADDRESS_ON_TOP = false,
};

/* The context stores r0 to r15 consecutively. */
static inline uintptr_t arch_context_slot(uintptr_t context, unsigned reg)
{
	if (reg > ARCH_PC)
		return 0;
	return context + __builtin_offsetof(ucontext_t, uc_mcontext.arm_r0) +
	       reg * sizeof(uint32_t);
}

static inline uint32_t arch_interruption(uintptr_t context)
{
	/* The flags, the state of an IT block, and whether the code is Thumb. */
	const uint32_t what_instructions_depend_on = 0xf600fc20;

	if (!context)
		return 0;
	return (((const ucontext_t *) context)->uc_mcontext.arm_cpsr &
		what_instructions_depend_on) |
	       1;
}

/* The low bit of a return address is set if the caller is Thumb code. */
static inline uintptr_t arch_address_mask(void)
{
	return ~(uintptr_t) 1;
}

static inline uintptr_t arch_strip(uintptr_t return_address)
{
	return return_address & arch_address_mask();
}

/* Stores the caller's r7, r11, sp and return address. */
void arch_save_registers(uintptr_t registers[4]);

#define ARCH_FRAME_HERE(name) \
	uintptr_t name##_registers[4]; \
	arch_save_registers(name##_registers); \
	struct frame_state name = { \
		.pc_slot = (uintptr_t) &name##_registers[3], \
		.raw_pc = name##_registers[3], \
		.sp = name##_registers[2], \
		.fp_slot = (uintptr_t) &name##_registers[0], \
		.second_fp_slot = (uintptr_t) &name##_registers[1], \
	}

static inline uintptr_t arch_fiber_return(const ucontext_t *fiber)
{
	return fiber->uc_mcontext.arm_lr;
}

#endif
