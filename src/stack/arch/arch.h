/* SPDX-License-Identifier: MIT */
/*
 * What the walker needs to know of an architecture. Each header in arch/ defines:
 *
 *   ARCH_SP, ARCH_FP            DWARF register numbers
 *   ARCH_PC                     the number by which CFI expressions name the program counter
 *   ARCH_RETURN_ADDRESS_ON_TOP  whether a call pushes its return address just below the CFA
 *   arch_follows_call           whether the ARCH_LONGEST_CALL bytes before an address end in a call
 *   arch_is_signal_return       whether ARCH_SIGNAL_RETURN_SIZE bytes are the signal trampoline
 *   ARCH_SIGNAL_RETURN_SPLIT    where the trampoline's second instruction starts
 *   arch_signal_context         the ucontext_t of the trampoline's frame, from its stack pointer
 *   arch_context_slot           where a ucontext_t keeps a register, or 0
 *   arch_strip                  a return address without the bits that are no part of it
 *   arch_address_mask           the bits that arch_strip keeps, for use on many addresses
 *   ARCH_FRAME_HERE             declares a struct frame_state for this function or its caller
 *   arch_fiber_return           the return address that makecontext gave a new fiber
 *
 * Where the same bytes can be different instructions, it also defines:
 *
 *   ARCH_HAS_MODES              1: the bits that arch_strip removes tell which they are
 *   arch_interruption           0 for no context, or else all of it that a rule depends on
 *
 * arm.h leaves out what only the readers of .eh_frame use: see unwind/rule_arm.c.
 * generic.h defines only enough to classify the addresses that libunwind finds.
 */
#ifndef STACK_ARCH_ARCH_H
#define STACK_ARCH_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

#if !NATIVE_WALKER
#include "stack/arch/generic.h"
#elif defined(__x86_64__)
#include "stack/arch/x86_64.h"
#elif defined(__aarch64__)
#include "stack/arch/aarch64.h"
#elif defined(__arm__)
#include "stack/arch/arm.h"
#endif

#ifndef ARCH_HAS_SECOND_FP
#define ARCH_HAS_SECOND_FP 0
#endif

#ifndef ARCH_HAS_MODES
#define ARCH_HAS_MODES 0

static inline uint32_t arch_interruption(uintptr_t context)
{
	return context != 0;
}
#endif

#endif
