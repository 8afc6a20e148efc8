/* SPDX-License-Identifier: MIT */
/*
 * Where a function of 32-bit ARM keeps its caller's registers.
 *
 * The unwind tables cannot be taken at their word. They are right only at calls. An entry has no
 * end, so it seems to cover whatever code follows without one. And C code has none by default,
 * which includes distributions' builds of lttng-ust. So there are three witnesses: the table, the
 * prologue, and the way from here to a return. arm/machine.h runs the last two.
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
	/* The depth of a frame pointer that cannot be found. */
	ARM_DEPTH_LOST = 127,
};

enum arm_evidence {
	ARM_NO_EVIDENCE,
	ARM_GUESSED, /* by one witness */
	ARM_DEDUCED, /* without a table, from two stretches of the code that agree */
	ARM_CERTAIN, /* by the table and the code, or by a way to a return with no call on it */
};

struct arm_frame {
	int32_t cfa_offset;
	uint8_t cfa_register;
	/* In words below the CFA, or 0 for a value that is still in its register. */
	uint8_t depths[ARM_SAVED_COUNT];
};

/* code is the four bytes before an address. */
bool arm_ends_in_call(uint32_t code, bool is_thumb);

/* Here and below, the low bit of a function or of a return address says that it is Thumb code. */
bool arm_is_call_of(struct cfi_span code, uintptr_t function, uintptr_t return_address);

enum arm_evidence arm_frame_at_call(const struct arm_module *module, uintptr_t return_address,
				    struct arm_frame *ret);

/* For an instruction that a signal interrupted. status is the CPSR. */
enum arm_evidence arm_frame_at_instruction(const struct arm_module *module, uintptr_t pc,
					   uint32_t status, struct arm_frame *ret);

#endif
