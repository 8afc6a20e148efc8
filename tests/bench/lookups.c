/* SPDX-License-Identifier: MIT */
/*
 * lookups STACKS EVENTS
 * Asks for the ids of made-up stacks of depth 32, in random order and with no tracer, so that an
 * emulator can count the instructions. It sees every stack once before those events.
 */
#include <stdlib.h>

#include "stack/capture/stack_lookup.h"

enum {
	/* emit, then main and the three that start a program. */
	CHAIN_LENGTH = 32 - 5,
	FUNCTIONS = 64,
};

typedef void chain_function(uint64_t choices, int left);
static chain_function *const functions[FUNCTIONS];

static NOINLINE void take_id(uintptr_t ip)
{
	static const struct context_options options = { CONTEXT_FORM_ID, CONTEXT_UNWINDER_AUTO,
							STACK_DEFAULT_DEPTH };
	static struct stack_lookup lookup;
	ARCH_FRAME_HERE(start);

#ifdef NO_LOOKUP
	signal_fence();
	return;
#endif
	stack_lookup_find(&lookup, &(struct shape_query){ start, ip, &options }, &options);
	if (!lookup.value || lookup.stack.walk->end == WALK_LOST)
		abort();
}

static NOINLINE void probe(void)
{
	take_id((uintptr_t) __builtin_return_address(0));
	signal_fence();
}

static NOINLINE void emit(void)
{
	probe();
	signal_fence();
}

static ALWAYS_INLINE void go_on(uint64_t choices, int left)
{
	if (left)
		functions[choices >> 58](choices * HASH_KEY_0 + 1, left - 1);
	else
		emit();
}

/* clang-format off */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_FUNCTION(X) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3) EIGHT(X, 4) \
	EIGHT(X, 5) EIGHT(X, 6) EIGHT(X, 7) EIGHT(X, 8)
/* clang-format on */

#define DEFINE_FUNCTION(number) \
	static NOINLINE void function##number(uint64_t choices, int left) \
	{ \
		char locals[8 + (number) % 7 * 16]; \
\
		go_on(choices, left); \
		__asm__ volatile("" : : "r"(locals), "r"(number) : "memory"); \
	}
#define LIST_FUNCTION(number) function##number,

EACH_FUNCTION(DEFINE_FUNCTION)
static chain_function *const functions[] = { EACH_FUNCTION(LIST_FUNCTION) };

int main(int argc, char **argv)
{
	uint64_t stacks, events;

	if (argc != 3)
		return 2;
	stacks = strtoul(argv[1], NULL, 10);
	events = strtoul(argv[2], NULL, 10);
	if (!stacks)
		return 2;
	unwind_init();
	for (uint64_t i = 0; i < stacks + events; i++) {
		uint64_t stack = i < stacks ? i : hash_pair(i, i) % stacks;

		go_on(hash_pair(stack, 0), CHAIN_LENGTH);
	}
	return 0;
}
