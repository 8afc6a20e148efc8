/* SPDX-License-Identifier: MIT */
/*
 * The public functions that capture a stack. They use the shared cache of unwind rules, but no
 * per-thread workspace.
 */
#include <lttng/ust-callstack.h>
#include <sys/param.h>

#include "stack/arch/arch.h"
#include "stack/capture/capture.h"
#include "stack/unwind/libunwind.h"

_Static_assert(LTTNG_UST_CALLSTACK_SIGNAL == STACK_ADDRESS_SIGNAL &&
		       (int) LTTNG_UST_CALLSTACK_COMPLETE == STACK_COMPLETE &&
		       (int) LTTNG_UST_CALLSTACK_CUT == STACK_CUT &&
		       (int) LTTNG_UST_CALLSTACK_UNSURE == STACK_UNSURE,
	       "the API passes these on as they are");

static size_t give_window(const struct walk *walk, unsigned first, unsigned depth,
			  enum lttng_ust_callstack_end *ret_end)
{
	unsigned count;
	enum stack_end end = stack_window(walk, first, depth, &count);

	if (ret_end)
		*ret_end = (enum lttng_ust_callstack_end) end;
	return count;
}

static unsigned depth_for(size_t capacity)
{
	return MIN(capacity, WALK_NEVER / 2);
}

#if NATIVE_WALKER

/* context is the address of a ucontext_t, or 0 to start at the frame that ip is in. */
static ALWAYS_INLINE size_t capture_into(uintptr_t ip, uintptr_t context, uintptr_t *addresses,
					 size_t capacity, enum lttng_ust_callstack_end *end)
{
	ARCH_FRAME_HERE(start);
	struct walk walk;
	struct walker walker;
	uintptr_t own_frame;

	walk.slots = NULL;
	walk_reset(&walk);
	walker_init(&walker, &start, NULL);
	if (context) {
		walker_enter_context(&walker, context);
	} else if (arch_strip(start.raw_pc) != ip) {
		walk.addresses = &own_frame;
		walk_advance(&walk, &walker, 1);
		walk.count = 0;
	}
	walk.addresses = addresses;
	walk_advance(&walk, &walker, depth_for(capacity));
	return give_window(&walk, 0, depth_for(capacity), end);
}

#else

static size_t capture_into(uintptr_t ip, uintptr_t context, uintptr_t *addresses, size_t capacity,
			   enum lttng_ust_callstack_end *end)
{
	uintptr_t small[2 * CAPTURE_SLACK];
	struct walk walk = { .addresses = capacity < ARRAY_SIZE(small) ? small : addresses };
	unsigned first = 0;
	size_t count;

	walk_reset(&walk);
	libunwind_walk(&walk, MAX(depth_for(capacity), ARRAY_SIZE(small)));
	while (first < walk.count && walk.addresses[first] != (context ? STACK_ADDRESS_SIGNAL : ip))
		first++;
	first += context != 0;
	count = give_window(&walk, first, depth_for(capacity), end);
	for (size_t i = 0; i < count; i++)
		addresses[i] = walk.addresses[first + i];
	return count;
}

#endif

EXPORT NOINLINE size_t lttng_ust_callstack_capture(uintptr_t *addresses, size_t capacity,
						   enum lttng_ust_callstack_end *end)
{
	return capture_into((uintptr_t) __builtin_return_address(0), 0, addresses, capacity, end);
}

EXPORT size_t lttng_ust_callstack_capture_context(const void *ucontext, uintptr_t *addresses,
						  size_t capacity,
						  enum lttng_ust_callstack_end *end)
{
	return capture_into((uintptr_t) __builtin_return_address(0), (uintptr_t) ucontext,
			    addresses, capacity, end);
}

void (*code_change_watcher)(void);

EXPORT void lttng_ust_callstack_code_changed(const void *start, size_t size)
{
	/* The caches are keyed by hashes, so they cannot be invalidated for just one range. */
	(void) start;
	if (!size)
		return;
	rules_forget();
	if (load_acquire(&code_change_watcher))
		code_change_watcher();
}
