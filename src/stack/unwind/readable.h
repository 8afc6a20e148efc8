/* SPDX-License-Identifier: MIT */
/* Which memory can be read without a fault. No descriptor and no signal handler is involved. */
#ifndef STACK_UNWIND_READABLE_H
#define STACK_UNWIND_READABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"

void readable_init(void);

/* Asks the kernel about the page of an aligned word. False too if the kernel will not say. */
bool probe_page(uintptr_t address);

/* Where the kernel allows it, this is safe even while another thread unmaps the source. */
bool copy_if_readable(void *out, uintptr_t address, size_t size);

/* Other functions' frames are not ours to a sanitizer, and change behind the compiler's back. */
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

/* What is known to be readable of the stack that the thread was created with. */
struct own_stack {
	uintptr_t low;
	uintptr_t top; /* 0 until it has been looked for */
	bool can_grow;
};

extern THREAD_LOCAL struct own_stack own_stack;

static inline bool own_stack_holds(uintptr_t address)
{
	return address >= own_stack.low && address < own_stack.top;
}

bool own_stack_learn(uintptr_t sp);

/* As own_stack_holds, but finds the bounds first, and follows the main stack as it grows. */
static inline bool own_stack_reaches(uintptr_t sp)
{
	return likely(own_stack_holds(sp)) || own_stack_learn(sp);
}

#endif
