/* SPDX-License-Identifier: MIT */
/*
 * Finds the layout of a stack frame on 32-bit ARM: its CFA (the caller's sp), and where the return
 * address and the frame pointers are saved.
 *
 * The unwind tables alone are not reliable, for three reasons. They are correct only at calls. An
 * entry has no end address, so it seems to cover any following code that has no entry. And C code
 * has no tables by default, which includes distributions' builds of lttng-ust.
 *
 * So we compare three sources of evidence: the table, the function's prologue, and a path from the
 * current instruction to a return. The emulator in machine.h runs the last two.
 */
#ifndef STACK_ARM_FRAME_H
#define STACK_ARM_FRAME_H

#include "stack/arm/machine.h"

/* The parts of a module that are read. */
struct arm_module {
	struct cfi_span code;
	struct cursor index; /* .ARM.exidx */
	/* The segment that holds the index, where linkers put .ARM.extab too. */
	struct cfi_span descriptions;
};

enum arm_saved {
	ARM_SAVED_RETURN_ADDRESS,
	ARM_SAVED_THUMB_FP,
	ARM_SAVED_FP,
	ARM_SAVED_COUNT,
};

enum {
	/* In arm_frame.depths: the register's saved value cannot be found. */
	ARM_DEPTH_LOST = 127,
};

enum arm_evidence {
	ARM_NO_EVIDENCE,
	ARM_GUESSED, /* from only one source of evidence */
	ARM_DEDUCED, /* without a table, but the prologue and the rest of the code agree */
	/* The table and the code agree, or a path reached a return without passing a call. */
	ARM_CERTAIN,
};

/* The CFA is the value of cfa_register plus cfa_offset. */
struct arm_frame {
	int32_t cfa_offset;
	uint8_t cfa_register;
	/*
	 * How many words below the CFA each register is saved, or 0 if the value is still in the
	 * register.
	 */
	uint8_t depths[ARM_SAVED_COUNT];
};

/* Whether the four bytes in code, which precede a possible return address, end in a call. */
bool arm_ends_in_call(uint32_t code, bool is_thumb);

/*
 * Whether a path from the start of the function reaches the call that returns to return_address.
 * Here and below, the low bit of a function's address or a return address is set for Thumb code.
 */
bool arm_is_call_of(struct cfi_span code, uintptr_t function, uintptr_t return_address);

/* Finds the frame of the function that return_address is in, as it is during that call. */
enum arm_evidence arm_frame_at_call(const struct arm_module *module, uintptr_t return_address,
				    struct arm_frame *ret);

/* Finds the frame at an instruction that a signal interrupted. status is the CPSR register. */
enum arm_evidence arm_frame_at_instruction(const struct arm_module *module, uintptr_t pc,
					   uint32_t status, struct arm_frame *ret);

#endif
