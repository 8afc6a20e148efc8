/* SPDX-License-Identifier: MIT */
/*
 * Finds the bounds of a thread's stack in glibc's thread descriptor (struct pthread), which lies at
 * the top of that stack. The descriptor has three consecutive members for the stack's start, size
 * and guard size. Their offset is not fixed, so callers scan the descriptor for three words with
 * plausible values.
 */
#ifndef COMMON_BASE_THREAD_DESCRIPTOR_H
#define COMMON_BASE_THREAD_DESCRIPTOR_H

#include <stdint.h>

enum {
	/*
	 * How many bytes of the descriptor to scan, and how far above the descriptor the stack may
	 * end.
	 */
	DESCRIPTOR_SIZE = 2048,
	DESCRIPTOR_REACH = 64 << 10,
#ifdef __x86_64__
	REACH_IN_ALIGNED_STACK = DESCRIPTOR_REACH,
#else
	/*
	 * On other architectures, the thread-local variables lie above the descriptor, and may be
	 * large.
	 */
	REACH_IN_ALIGNED_STACK = 64 << 20,
#endif
	SMALLEST_THREAD_STACK = 16 << 10,
	SMALLEST_GUARD = 4096,
};

/*
 * Tests whether words[0] to words[2] can be the stack's start, size and guard size. Returns the
 * stack's lowest usable address if so, and 0 if not. address is where words[0] lies in the thread's
 * process, and descriptor is where its struct pthread lies.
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
