/* SPDX-License-Identifier: MIT */
/*
 * glibc keeps a thread's descriptor at the top of its stack, and in it the stack's start, size and
 * guard size in a row, at no fixed place. We know them by their values.
 */
#ifndef COMMON_BASE_THREAD_DESCRIPTOR_H
#define COMMON_BASE_THREAD_DESCRIPTOR_H

#include <stdint.h>

enum {
	/* How much of the descriptor to search, and how far above it the stack may end. */
	DESCRIPTOR_SIZE = 2048,
	DESCRIPTOR_REACH = 64 << 10,
#ifdef __x86_64__
	REACH_IN_ALIGNED_STACK = DESCRIPTOR_REACH,
#else
	/* The thread-local variables lie above the descriptor there, and may be large. */
	REACH_IN_ALIGNED_STACK = 64 << 20,
#endif
	SMALLEST_THREAD_STACK = 16 << 10,
	SMALLEST_GUARD = 4096,
};

/*
 * For three words that lie at this address in the descriptor. Returns the stack's lowest usable
 * address if they are those members, and else 0.
 */
__attribute__((no_sanitize_address)) static inline uintptr_t
descriptor_stack_floor(const uintptr_t *words, uintptr_t address, uintptr_t descriptor)
{
	const uintptr_t start = words[0], size = words[1], guard = words[2];
	const uintptr_t reach = start % SMALLEST_GUARD ? DESCRIPTOR_REACH : REACH_IN_ALIGNED_STACK;

	return start >= SMALLEST_GUARD && start < descriptor && size >= SMALLEST_THREAD_STACK &&
			       start + size > address + 2 * sizeof(*words) &&
			       start + size - descriptor < reach && guard % SMALLEST_GUARD == 0 &&
			       guard < descriptor - start
		       ? start + guard
		       : 0;
}

#endif
