/* SPDX-License-Identifier: MIT */
/*
 * Finds out which memory the walker can read without a fault. The bounds of the thread's own stack
 * are cached, and any other page is "probed" with a system call. Neither needs a file descriptor or
 * a SIGSEGV handler.
 */
#ifndef STACK_UNWIND_READABLE_H
#define STACK_UNWIND_READABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"

void readable_init(void);

/*
 * Whether the page that holds an aligned word is readable. Also returns false if the system calls
 * are refused, for example by seccomp.
 */
bool probe_page(uintptr_t address);

/*
 * Copies memory, or returns false if it is unreadable. If process_vm_readv is allowed, this is safe
 * even while another thread unmaps the source.
 */
bool copy_if_readable(void *out, uintptr_t address, size_t size);

/*
 * Reads a word of the stack. AddressSanitizer would report a read from another function's frame.
 * The read is volatile because the compiler cannot know when such a frame changes.
 */
__attribute__((no_sanitize_address)) static inline uintptr_t stack_word(uintptr_t slot)
{
	return *(const volatile uintptr_t *) slot;
}

__attribute__((no_sanitize_address)) static inline uintptr_t stack_word_at(uintptr_t base,
									   size_t index)
{
	return ((const uintptr_t *) base)[index];
}

/* The low 16 bits of a little-endian word. Loading them is faster than masking the whole. */
__attribute__((no_sanitize_address)) static inline uint16_t stack_low_bits(uintptr_t slot)
{
	typedef uint16_t __attribute__((may_alias)) part_of_word;

	return *(const volatile part_of_word *) slot;
}

/*
 * The part of the thread's own stack that is known to be readable. The "own" stack is the one that
 * the thread was created with, not an alternate signal stack or a fiber's.
 */
struct own_stack {
	uintptr_t low;
	uintptr_t top; /* 0 until own_stack_learn has run */
	bool can_grow;
};

extern THREAD_LOCAL struct own_stack own_stack;

static inline bool own_stack_holds(uintptr_t address)
{
	return address >= own_stack.low && address < own_stack.top;
}

bool own_stack_learn(uintptr_t sp);

/*
 * Like own_stack_holds, but first finds the bounds if necessary, and extends them when the main
 * thread's stack has grown.
 */
static inline bool own_stack_reaches(uintptr_t sp)
{
	return likely(own_stack_holds(sp)) || own_stack_learn(sp);
}

#endif
