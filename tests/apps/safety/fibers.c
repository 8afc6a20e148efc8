/*
 * Usage: fibers SCENARIO main|thread
 *
 * Emits from fibers whose stacks are filled with junk and lie between forbidden pages. With $CARVE,
 * they lie inside the thread's stack.
 */
#include <alloca.h>
#include <ucontext.h>

#include "mark.h"
#include "odd_frames.h"
#include "provider/common.h"

enum {
	GUARD = 64 * KIB,
	STACK_BYTES = 256 * KIB,
	ROUNDS = 3
};

static const char *label;
static ucontext_t scheduler, fiber;
static char *stack, *meeting_point;

FRAME static void emit(void)
{
	MARK(label, 0);
}

FRAME static void inner(void)
{
	emit();
	STAY();
}

FRAME static void entry(void)
{
	inner();
	STAY();
}

/* The best junk is a real return address, since it looks like a frame. */
FRAME static char *make_stack(char *memory)
{
	void **words = (void **) (memory + GUARD);

	for (size_t i = 0; i < STACK_BYTES / sizeof(*words); i++)
		words[i] = __builtin_return_address(0);
	REQUIRE(mprotect(memory, GUARD, PROT_NONE) == 0);
	REQUIRE(mprotect(memory + GUARD + STACK_BYTES, GUARD, PROT_NONE) == 0);
	return memory + GUARD;
}

FRAME static void run_fiber(void (*function)(void), size_t size)
{
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = size };
	fiber.uc_link = &scheduler;
	makecontext(&fiber, function, 0);
	REQUIRE(swapcontext(&scheduler, &fiber) == 0);
}

/* Gives inner() the same stack pointer on stacks of different sizes. */
FRAME static void meet(void)
{
	USE(alloca((char *) __builtin_frame_address(0) - meeting_point));
	inner();
	STAY();
}

static void shrink_between_fibers(void)
{
	meeting_point = stack + STACK_BYTES / 4;
	run_fiber(meet, STACK_BYTES);
	run_fiber(meet, STACK_BYTES);
	REQUIRE(munmap(stack + STACK_BYTES / 2, STACK_BYTES / 2) == 0);
	run_fiber(meet, STACK_BYTES / 2);
}

FRAME static void lose_outer_frames(void)
{
	for (volatile int pass = 0; pass < 3; pass++) {
		label = pass < 2 ? "whole" : "lost";
		if (pass == 2)
			REQUIRE(mprotect(stack + STACK_BYTES / 2, STACK_BYTES / 2, PROT_NONE) == 0);
		inner();
	}
	setcontext(&scheduler);
}

/* On aarch64, an array would lie above the return address. */
FRAME static void go_to_lower_half(void)
{
	static volatile size_t padding = STACK_BYTES * 3 / 4;

	USE(alloca(padding));
	lose_outer_frames();
	STAY();
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	emit();
	STAY();
}

FRAME static void get_interrupted(void)
{
	raise(SIGUSR1);
	STAY();
}

FRAME static void play(const char *scenario)
{
	label = scenario;
	if (is(scenario, "makecontext"))
		run_fiber(entry, STACK_BYTES);
	else if (is(scenario, "shrunk"))
		shrink_between_fibers();
	else if (is(scenario, "lost"))
		run_fiber(go_to_lower_half, STACK_BYTES);
	else if (is(scenario, "interrupted"))
		run_fiber(get_interrupted, STACK_BYTES);
#if defined(__x86_64__) || defined(__aarch64__)
	else if (is(scenario, "switch_and_end"))
		switch_and_end(entry, stack + STACK_BYTES);
	else if (is(scenario, "switch_unawares"))
		switch_unawares(entry, stack + STACK_BYTES);
#endif
	STAY();
}

/* Some fiber libraries carve their stacks, guard pages and all, out of the thread's own. */
FRAME static void play_on_own_stack(const char *scenario)
{
	char space[STACK_BYTES + 3 * GUARD];
	char *memory = space + -(uintptr_t) space % GUARD;

	stack = make_stack(memory);
	play(scenario);
	REQUIRE(mprotect(memory, STACK_BYTES + 2 * GUARD, PROT_READ | PROT_WRITE) == 0);
	stack = NULL;
}

FRAME static void *play_rounds(void *scenario)
{
	use_signal_stack(map_memory(STACK_BYTES), STACK_BYTES);
	for (int round = 0; round < ROUNDS; round++) {
		char *memory = map_memory(STACK_BYTES + 2 * GUARD);

		label = "scheduler";
		emit();
		stack = make_stack(memory);
		if (getenv("CARVE"))
			play_on_own_stack(scenario);
		else
			play(scenario);
		REQUIRE(munmap(memory, GUARD + STACK_BYTES / 2) == 0); /* the rest may be gone */
	}
	return NULL;
}

int main(int argc, char **argv)
{
	handle_signal(SIGUSR1, on_signal, SA_ONSTACK);
	if (is(argv[2], "thread"))
		join(start_thread(play_rounds, argv[1]));
	else
		play_rounds(argv[1]);
	return 0;
}
