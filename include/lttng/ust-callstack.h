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

/* Stands in place of the kernel's signal trampoline. The next entry is the interrupted instruction.
 */
#define LTTNG_UST_CALLSTACK_SIGNAL UINTPTR_MAX

enum lttng_ust_callstack_end {
	LTTNG_UST_CALLSTACK_COMPLETE = 0, /* it reached the outermost frame */
	LTTNG_UST_CALLSTACK_CUT = 1,	  /* there were more frames than room */
	LTTNG_UST_CALLSTACK_UNSURE = 2 /* it could not be followed further, or rests on a guess */
};

/*
 * Stores the calling thread's return addresses, innermost first, and returns how many: at most
 * capacity. The first is in the function that called this one. If end is not NULL, *end says how
 * the stack ended. Entries past those returned may have been overwritten, up to capacity.
 *
 * Needs no session and no frame pointers. Async-signal-safe from the first call: it takes no lock,
 * allocates nothing and keeps errno. That does not hold on architectures other than x86-64 and
 * aarch64, where libunwind does the walk.
 */
size_t lttng_ust_callstack_capture(uintptr_t *addresses, size_t capacity,
				   enum lttng_ust_callstack_end *end);

/*
 * The same for the code that a signal interrupted. ucontext is the third argument of an SA_SIGINFO
 * handler that is still running on this thread. The first entry is the interrupted instruction
 * itself.
 */
size_t lttng_ust_callstack_capture_context(const void *ucontext, uintptr_t *addresses,
					   size_t capacity, enum lttng_ust_callstack_end *end);

/*
 * Says that the code in a range has been unloaded, rewritten or replaced other than by dlclose, as
 * a JIT does. Call it after the change and before new code runs there. No later stack, on any
 * thread, uses what was learnt of the old code. Async-signal-safe. It empties every cache, whatever
 * the range, so report a batch of changes with one call. A size of 0 does nothing.
 */
void lttng_ust_callstack_code_changed(const void *start, size_t size);

/* Not for direct use. Each points at a word that is not 0 while a session records the event. */
extern const volatile int *const lttng_ust_callstack_alloc_state;
extern const volatile int *const lttng_ust_callstack_free_state;
void lttng_ust_callstack_emit_alloc(const char *heap, const void *block, size_t size);
void lttng_ust_callstack_emit_free(const char *heap, const void *block);

/*
 * Reports that a custom allocator has handed out a block: call it after the block is reserved. heap
 * names the allocator, and reports keep each name apart from malloc's heap and from the others; it
 * is copied at once and must not be NULL. A NULL block is a failed allocation.
 *
 * Fires lttng_ust_callstack_heap:alloc, whose stack starts in the calling function. While no
 * session records that event, this is one predicted branch. Thread-safe, and as safe in a signal
 * handler as any tracepoint.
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
 * Reports that a block of that heap is being given back: call it before the block can be handed out
 * again. A NULL block is ignored by reports. Fires lttng_ust_callstack_heap:free, on the same
 * terms.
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
