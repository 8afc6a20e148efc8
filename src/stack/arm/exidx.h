/* SPDX-License-Identifier: MIT */
/*
 * Reads the unwind tables of 32-bit ARM, which its Exception Handling ABI (EHABI) defines.
 *
 * .ARM.exidx is sorted by address, and each entry covers one or more consecutive functions. The
 * unwind instructions, which undo the prologue, are in the entry itself or in .ARM.extab. This
 * reader is safe on malformed tables.
 */
#ifndef STACK_ARM_EXIDX_H
#define STACK_ARM_EXIDX_H

#include "stack/arm/machine.h"

struct exidx_entry {
	/*
	 * The address of the code that the entry covers, or 0 if there is no entry. The table does
	 * not record where that code ends.
	 */
	uintptr_t start;
	uintptr_t description; /* the address of the unwind instructions, or 0 if there are none */
};

/* The last entry of .ARM.exidx that starts at or before the instruction. */
struct exidx_entry exidx_find(struct cursor index, uintptr_t instruction);

/*
 * Runs the unwind instructions at description, so that the machine returns from the function. Reads
 * nothing outside the section.
 */
bool exidx_unwind(uintptr_t description, struct cfi_span section, struct arm_machine *machine);

#endif
