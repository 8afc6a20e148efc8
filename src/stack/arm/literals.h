/* SPDX-License-Identifier: MIT */
/* Distinguishes instructions from literal pools, the constants that compilers put in the code. */
#ifndef STACK_ARM_LITERALS_H
#define STACK_ARM_LITERALS_H

#include "stack/arm/machine.h"

/*
 * Whether an instruction seems to begin at the address, whose low bit is set for Thumb code. In
 * Thumb code, 16 bits that look like a push can be part of a constant or of a wide (32-bit)
 * instruction. For ARM code this always returns true: every instruction is one word, and a constant
 * seldom resembles one.
 */
bool arm_is_instruction(struct cfi_span code, uintptr_t address);

#endif
