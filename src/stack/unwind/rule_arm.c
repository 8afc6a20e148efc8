/* SPDX-License-Identifier: MIT */
/* Computes unwind rules on 32-bit ARM, from .ARM.exidx and from the code: see arm/frame.h. */
#include <signal.h>
#include <sys/syscall.h>

#include "common/format/arm_runtime.h"
#include "stack/unwind/rule_making.h"

/* This file is built only for 32-bit ARM, but the linter reads it on every architecture. */
#ifdef __arm__

enum {
	LONGEST_ENTRY_CODE = 128,
	/* The size of "mov r7, #number" and "svc", each of which takes at most 4 bytes. */
	SYSTEM_CALL_SIZE = 8,
};

/* If the code at the address is "mov r7, #number; svc", returns the number. Otherwise returns 0. */
static unsigned system_call_at(const struct loaded_module *module, uintptr_t address, bool is_thumb)
{
	uint8_t code[SYSTEM_CALL_SIZE];

	if (!read_code(module, address, code, sizeof(code)))
		return 0;
	if (!is_thumb)
		return code[1] == 0x70 && code[2] == 0xa0 && code[3] == 0xe3 && code[7] == 0xef
			       ? code[0]
			       : 0;
	if (code[1] == 0x27 && code[3] == 0xdf) /* the narrow movs */
		return code[0];
	return code[0] == 0x4f && code[1] == 0xf0 && code[3] == 0x07 && code[5] == 0xdf ? code[2]
											: 0;
}

static bool follows_call(const struct loaded_module *module, uintptr_t pc)
{
	uint32_t code;

	return (pc & 1 || pc % WORD == 0) &&
	       read_code(module, arch_strip(pc) - sizeof(code), (uint8_t *) &code, sizeof(code)) &&
	       arm_ends_in_call(code, pc & 1);
}

/*
 * Whether pc is in the entry code (_start) of the program or the loader. The table marks that code
 * as "cannot unwind", but code that merely lacks unwind information has the same mark.
 */
static bool is_entry_code(const struct loaded_module *module, struct cfi_span code, uintptr_t pc)
{
	uintptr_t entry;

	if (!module->is_loader && *module->path)
		return false;
	entry = module->bias + ((const ElfW(Ehdr) *) module->start)->e_entry;
	return pc - entry < LONGEST_ENTRY_CODE && arm_is_call_of(code, entry, pc);
}

/*
 * The fast loop in walk.c assumes that every saved register lies between sp and the CFA. Any other
 * frame must get RULE_COMPLEX.
 */
static enum rule_kind kind_of(const struct arm_frame *frame)
{
	const unsigned to_return = frame->depths[ARM_SAVED_RETURN_ADDRESS];
	const unsigned to_fp = frame->depths[ARM_SAVED_THUMB_FP];
	const unsigned to_second_fp = frame->depths[ARM_SAVED_FP];

	if (to_fp == ARM_DEPTH_LOST || to_second_fp == ARM_DEPTH_LOST || !to_return)
		return RULE_COMPLEX;
	if (frame->cfa_register == ARCH_FP && to_fp && to_second_fp <= to_fp)
		return RULE_FROM_FP;
	for (unsigned i = 0; i < ARM_SAVED_COUNT; i++) {
		if (frame->cfa_offset < frame->depths[i] * WORD)
			return RULE_COMPLEX;
	}
	return frame->cfa_register == ARCH_SP ? RULE_FROM_SP : RULE_COMPLEX;
}

static rule_t fields_of(const struct arm_frame *frame)
{
	const int to_return = frame->depths[ARM_SAVED_RETURN_ADDRESS];
	const int to_fp = frame->depths[ARM_SAVED_THUMB_FP];

	return (uint32_t) frame->cfa_offset | (rule_t) to_return << RULE_RETURN_SHIFT |
	       (rule_t) frame->cfa_register << RULE_BASE_SHIFT |
	       (rule_t) frame->depths[ARM_SAVED_FP] << RULE_SECOND_FP_SHIFT |
	       (rule_t) (to_fp ? to_return - to_fp : 0) << RULE_FP_SHIFT;
}

static NOINLINE rule_t rule_in_module(const struct loaded_module *module, uintptr_t pc,
				      uint32_t interruption)
{
	const struct arm_module parts = module_arm_parts(module, pc - 2 * !interruption);
	enum arm_evidence evidence;
	struct arm_frame frame;

	if (!interruption && is_entry_code(module, parts.code, pc))
		return plain(RULE_OUTERMOST);
	evidence = interruption ? arm_frame_at_instruction(&parts, pc, interruption, &frame)
				: arm_frame_at_call(&parts, pc, &frame);
	if (!evidence)
		return plain(RULE_NO_CFI);
	if (evidence == ARM_CERTAIN || (evidence == ARM_DEDUCED && is_arm_runtime(module->path)))
		return fields_of(&frame) | plain(kind_of(&frame));
	return fields_of(&frame) | plain(RULE_NO_CFI);
}

rule_t rule_compute(const struct loaded_module *module, uintptr_t pc, uint32_t interruption)
{
	const bool is_thumb = interruption ? interruption & ARM_STATUS_THUMB : pc & 1;
	unsigned call = system_call_at(module, arch_strip(pc), is_thumb);

	if (!call && interruption)
		call = system_call_at(module, pc - WORD, is_thumb);
	/* In a signal frame's rule, the offset is the distance from sp to the ucontext_t. */
	if (call == SYS_sigreturn || call == SYS_rt_sigreturn)
		return plain(RULE_SIGNAL) | (call == SYS_rt_sigreturn ? sizeof(siginfo_t) : 0);
	if (!interruption && is_fiber_return(pc))
		return plain(RULE_OUTERMOST);
	if (!interruption && !follows_call(module, pc))
		return plain(RULE_NOT_RETURN);
	/*
	 * clone calls a thread's function, and makes the exit system call when that function
	 * returns.
	 */
	if (call == SYS_exit && !interruption)
		return plain(RULE_OUTERMOST);
	if (!module || call == SYS_exit)
		return plain(RULE_NO_CFI);
	return rule_in_module(module, pc, interruption) | (rule_t) module_tracing_role(module)
								  << RULE_ROLE_SHIFT;
}

#endif
