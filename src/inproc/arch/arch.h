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
 *   arch_strip                  a return address without its authentication bits
 *   arch_address_mask           the bits that arch_strip keeps, for use on many addresses
 *   ARCH_FRAME_HERE             declares a struct frame_state for this function or its caller
 *   arch_fiber_return           the return address that makecontext gave a new fiber
 *
 * generic.h defines only enough to classify the addresses that libunwind finds.
 */
#ifndef INPROC_ARCH_ARCH_H
#define INPROC_ARCH_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

#if !NATIVE_WALKER
#include "inproc/arch/generic.h"
#elif defined(__x86_64__)
#include "inproc/arch/x86_64.h"
#elif defined(__aarch64__)
#include "inproc/arch/aarch64.h"
#endif

#endif
