/* SPDX-License-Identifier: MIT */
/*
 * lttng-ust-callstack's C API. Link with `pkg-config --libs lttng-ust-callstack`, which also makes
 * the $app.callstack contexts available without a preload.
 */
#ifndef LTTNG_UST_CALLSTACK_H
#define LTTNG_UST_CALLSTACK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * In a captured stack, this value replaces the address of the kernel's signal trampoline. The next
 * entry is the address of the interrupted instruction, not a return address.
 */
#define LTTNG_UST_CALLSTACK_SIGNAL UINTPTR_MAX

/* Why a captured stack ends where it does. */
enum lttng_ust_callstack_end {
	/* The stack reaches the outermost frame. */
	LTTNG_UST_CALLSTACK_COMPLETE = 0,
	/* The stack has more frames than the caller's array has room for. */
	LTTNG_UST_CALLSTACK_CUT = 1,
	/* The unwinder could not go further, or had to guess a frame. */
	LTTNG_UST_CALLSTACK_UNSURE = 2
};

/*
 * Stores the calling thread's return addresses in addresses, innermost first, and returns their
 * number, which is at most capacity. The first address is in the function that called
 * lttng_ust_callstack_capture. If end is not NULL, *end is set to the reason why the stack ends.
 * The rest of the array, up to capacity, may be overwritten too.
 *
 * This function needs no tracing session and no frame pointers. On x86-64, aarch64 and armhf it is
 * async-signal-safe from the first call: it takes no lock, allocates nothing and preserves errno.
 * Other architectures use libunwind, and have none of these guarantees.
 */
size_t lttng_ust_callstack_capture(uintptr_t *addresses, size_t capacity,
				   enum lttng_ust_callstack_end *end);

/*
 * Like lttng_ust_callstack_capture, but captures the stack of the code that a signal interrupted.
 * ucontext is the third argument of an SA_SIGINFO handler that is still running on this thread. The
 * first entry is the address of the interrupted instruction itself.
 */
size_t lttng_ust_callstack_capture_context(const void *ucontext, uintptr_t *addresses,
					   size_t capacity, enum lttng_ust_callstack_end *end);

/*
 * Notifies the library that the code in an address range has been unloaded, rewritten or replaced
 * other than by dlclose, for example by a JIT compiler. Call this function after the change, and
 * before new code runs in the range. No later stack, on any thread, uses cached information about
 * the old code.
 *
 * Each call empties all of the library's caches, whatever the range, so report a batch of changes
 * with one call. A call with a size of 0 does nothing. Async-signal-safe.
 */
void lttng_ust_callstack_code_changed(const void *start, size_t size);

/*
 * These four symbols serve the inline functions below, and are not for direct use. Each state
 * pointer points to an int that is nonzero while a session records the event.
 */
extern const volatile int *const lttng_ust_callstack_alloc_state;
extern const volatile int *const lttng_ust_callstack_free_state;
void lttng_ust_callstack_emit_alloc(const char *heap, const void *block, size_t size);
void lttng_ust_callstack_emit_free(const char *heap, const void *block);

/*
 * Reports that a custom allocator has allocated a block. Call this function after the block is
 * reserved. A NULL block means that the allocation failed.
 *
 * heap is the allocator's name, and must not be NULL. The string is copied during the call. Reports
 * show each named heap separately from the others and from malloc's heap.
 *
 * Emits the event lttng_ust_callstack_heap:alloc, whose stack starts in the calling function. While
 * no session records that event, the call costs one predicted branch. It is thread-safe, and as
 * safe in a signal handler as any tracepoint.
 */
static __inline__ __attribute__((always_inline)) void
lttng_ust_callstack_alloc(const char *heap, const void *block, size_t size)
{
	if (__builtin_expect(*lttng_ust_callstack_alloc_state, 0)) {
		lttng_ust_callstack_emit_alloc(heap, block, size);
		__asm__ __volatile__(""); /* A tail call would hide the caller. */
	}
}

/*
 * Reports that a block of the named heap is being freed. Call this function before the block can be
 * allocated again. Reports ignore a NULL block.
 *
 * Emits the event lttng_ust_callstack_heap:free. The cost and the safety are those of
 * lttng_ust_callstack_alloc.
 */
static __inline__ __attribute__((always_inline)) void lttng_ust_callstack_free(const char *heap,
									       const void *block)
{
	if (__builtin_expect(*lttng_ust_callstack_free_state, 0)) {
		lttng_ust_callstack_emit_free(heap, block);
		__asm__ __volatile__("");
	}
}

#ifdef __cplusplus
}
#endif

#endif
