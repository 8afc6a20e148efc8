/* SPDX-License-Identifier: MIT */
/* The walker's definitions for x86-64. arch.h describes each of them. */
#ifndef STACK_ARCH_X86_64_H
#define STACK_ARCH_X86_64_H

enum {
	ARCH_FP = 6,
	ARCH_SP = 7,
	ARCH_PC = 16,
	ARCH_RETURN_ADDRESS_ON_TOP = true,
	ARCH_LONGEST_CALL = 7,
	ARCH_SIGNAL_RETURN_SIZE = 9,
	ARCH_SIGNAL_RETURN_SPLIT = 7,
};

/*
 * Returns the length of a "call r/m64" instruction, without prefixes, given the two bytes after its
 * opcode. Returns 0 if the ModRM byte is not that of a call.
 */
static inline int indirect_call_length(uint8_t modrm, uint8_t sib)
{
	int mode = modrm >> 6, has_sib = mode != 3 && (modrm & 7) == 4;
	int base = has_sib ? sib & 7 : modrm & 7;

	if ((modrm >> 3 & 7) != 2)
		return 0;
	if (mode == 2 || (mode == 0 && base == 5))
		return 6 + has_sib;
	return 2 + has_sib + (mode == 1);
}

static inline bool arch_follows_call(const uint8_t before[ARCH_LONGEST_CALL])
{
	const uint8_t *end = before + ARCH_LONGEST_CALL;

	if (end[-5] == 0xe8)
		return true;
	for (int length = 2; length <= ARCH_LONGEST_CALL; length++) {
		const uint8_t *call = end - length;

		if (call[0] == 0xff &&
		    indirect_call_length(call[1], length > 2 ? call[2] : 0) == length)
			return true;
	}
	return false;
}

static inline bool arch_is_signal_return(const uint8_t code[ARCH_SIGNAL_RETURN_SIZE])
{
	uint64_t first;

	/* mov $SYS_rt_sigreturn, %rax; syscall */
	memcpy(&first, code, sizeof(first));
	return first == UINT64_C(0x0f0000000fc0c748) && code[8] == 0x05;
}

static inline uintptr_t arch_signal_context(uintptr_t sp)
{
	return sp;
}

static inline uintptr_t arch_context_slot(uintptr_t context, unsigned dwarf_register)
{
	static const uint8_t places[] = {
		REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
		REG_R9,	 REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
	};

	if (dwarf_register >= sizeof(places))
		return 0;
	return context + __builtin_offsetof(ucontext_t, uc_mcontext.gregs) +
	       places[dwarf_register] * sizeof(greg_t);
}

static inline uintptr_t arch_strip(uintptr_t return_address)
{
	return return_address;
}

static inline uintptr_t arch_address_mask(void)
{
	return UINTPTR_MAX;
}

#define ARCH_FRAME_HERE(name) \
	const uintptr_t *name##_record = __builtin_frame_address(0); \
	struct frame_state name = { \
		.pc_slot = (uintptr_t) &name##_record[1], \
		.raw_pc = name##_record[1], \
		.sp = (uintptr_t) &name##_record[2], \
		.fp_slot = (uintptr_t) name##_record, \
	}

static inline uintptr_t arch_fiber_return(const ucontext_t *fiber)
{
	return *(const uintptr_t *) fiber->uc_mcontext.gregs[REG_RSP];
}

#endif
