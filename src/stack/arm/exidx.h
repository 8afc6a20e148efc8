/* SPDX-License-Identifier: MIT */
/*
 * The unwind tables of 32-bit ARM, as its Exception Handling ABI defines them. .ARM.exidx has a
 * sorted entry for each run of functions. Instructions that undo the prologue are in that entry,
 * or in .ARM.extab. Any bytes are safe to read as these tables.
 */
#ifndef STACK_ARM_EXIDX_H
#define STACK_ARM_EXIDX_H

#include "stack/arm/machine.h"

struct exidx_entry {
	uintptr_t start;       /* of its code, or 0 if there is no entry. It has no end. */
	uintptr_t description; /* where its instructions are, or 0 if it has none */
};

/* The last entry of .ARM.exidx that starts at or before the instruction. */
struct exidx_entry exidx_find(struct cursor index, uintptr_t instruction);

/* Makes the machine return from the function. Reads nothing outside the section. */
bool exidx_unwind(uintptr_t description, struct cfi_span section, struct arm_machine *machine);

#endif
