/* SPDX-License-Identifier: MIT */
/* Tells instructions from the constants that compilers put between them. */
#ifndef STACK_ARM_LITERALS_H
#define STACK_ARM_LITERALS_H

#include "stack/arm/machine.h"

/*
 * Whether an instruction seems to begin at the address, whose low bit says that it is Thumb code.
 * There, 16 bits that look like a push can be part of a constant or of a wide instruction. ARM
 * instructions are all one word, which a constant seldom resembles.
 */
bool arm_is_instruction(struct cfi_span code, uintptr_t address);

#endif
