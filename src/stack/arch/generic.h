/* SPDX-License-Identifier: MIT */
/* The definitions for builds in which libunwind walks the stack. See arch.h. */
#ifndef STACK_ARCH_GENERIC_H
#define STACK_ARCH_GENERIC_H

/* No real register has these numbers, so every ordinary frame's rule is RULE_COMPLEX. */
enum {
	ARCH_SP = 0x7ffd,
	ARCH_FP = 0x7ffe,
	ARCH_PC = 0x7fff,
	ARCH_RETURN_ADDRESS_ON_TOP = false,
};

static inline uintptr_t arch_address_mask(void)
{
	return UINTPTR_MAX;
}

/* libunwind needs no starting frame from us. */
#define ARCH_FRAME_HERE(name) struct frame_state name = { 0 }

#endif
