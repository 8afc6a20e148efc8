/* SPDX-License-Identifier: MIT */
/*
 * What the walker needs to know about an architecture. cfi/cfi.h explains the terms CFI and CFA.
 * Each header in arch/ defines:
 *
 *   ARCH_SP, ARCH_FP            DWARF register numbers
 *   ARCH_PC                     the number by which CFI expressions name the program counter
 *   ARCH_RETURN_ADDRESS_ON_TOP  whether a call pushes its return address just below the CFA
 *   arch_follows_call           whether the ARCH_LONGEST_CALL bytes before an address end in a call
 *   arch_is_signal_return       whether ARCH_SIGNAL_RETURN_SIZE bytes are the signal trampoline
 *   ARCH_SIGNAL_RETURN_SPLIT    the offset of the trampoline's second instruction
 *   arch_signal_context         the address of a signal frame's ucontext_t, given the frame's sp
 *   arch_context_slot           the address of a register in a ucontext_t, or 0 if it is not there
 *   arch_strip                  removes a pointer signature or the Thumb bit from a return address
 *   arch_address_mask           the bits that arch_strip keeps, for use on many addresses
 *   ARCH_FRAME_HERE             declares a struct frame_state for this function or its caller
 *   arch_fiber_return           the return address that makecontext gave a new fiber
 *
 * 32-bit ARM has two instruction sets, so the same bytes can be different instructions. It also
 * defines:
 *
 *   ARCH_HAS_MODES              1: the bit that arch_strip removes selects the instruction set
 *   ARCH_HAS_SECOND_FP          1: each instruction set has its own frame pointer register
 *   arch_interruption           the processor status bits in a ucontext_t that an unwind rule
 *                               depends on. It is 0 if and only if there is no context.
 *
 * arm.h omits the definitions that only the readers of .eh_frame use: see unwind/rule_arm.c.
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
