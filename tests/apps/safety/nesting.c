/*
 * Usage: nesting EVENTS LEVELS sized|reserved|either same|above|below|inside|fiber
 *
 * Raises a signal between the sizing and the writing of an event, whose handler does the same, to
 * so many levels. The signal comes before LTTng reserves space, after it, or either. The handlers
 * run on the thread's stack, or on one above, below or inside it, or each switches to a fiber, as a
 * preemptive scheduler does. An event's number is its level.
 */
#include <ucontext.h>

#include "hook.h"
#include "mark.h"
#include "provider/branches.h"

enum {
	STACK_BYTES = 1024 * KIB,
	STACKS_PER_LEVEL = 16
};

static long events_left;
static int levels, level, level_wanted;
static const char *moment;
static enum hook_phase phase_wanted[64];
static unsigned seed;
static char *fiber_stacks;

FRAME static void emit(void)
{
	events_left--;
	MARK("", level);
}

FRAME static void emit_somewhere(void)
{
	bool reserved = is(moment, "either") ? next_random(&seed) % 2 : is(moment, "reserved");

	phase_wanted[level] = reserved ? HOOK_RECORD : HOOK_SIZE;
	branch_out(next_random(&seed) % STACKS_PER_LEVEL, next_random(&seed) % 3, emit);
	STAY();
}

FRAME static void emit_in_a_fiber(void)
{
	ucontext_t own, fiber;

	getcontext(&fiber);
	fiber.uc_stack.ss_sp = fiber_stacks + level * STACK_BYTES;
	fiber.uc_stack.ss_size = STACK_BYTES;
	fiber.uc_link = &own;
	makecontext(&fiber, emit_somewhere, 0);
	REQUIRE(swapcontext(&own, &fiber) == 0);
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	level++;
	if (fiber_stacks)
		emit_in_a_fiber();
	else
		emit_somewhere();
	level--;
}

static void interrupt_if(bool between_size_and_write, enum hook_phase phase)
{
	if (between_size_and_write && level < level_wanted && phase == phase_wanted[level])
		raise(SIGUSR1);
}

void hook_before(enum hook_phase phase, char *stack)
{
	interrupt_if(phase == HOOK_RECORD, phase);
}

void hook_after(enum hook_phase phase, char *stack)
{
	interrupt_if(phase == HOOK_SIZE, phase);
}

FRAME static void *work(void *signal_stack)
{
	if (signal_stack)
		use_signal_stack(signal_stack, STACK_BYTES);
	while (events_left > 0) {
		level_wanted = next_random(&seed) % levels;
		emit_somewhere();
	}
	return NULL;
}

int main(int argc, char **argv)
{
	char *low = map_memory(2 * STACK_BYTES), *high = low + STACK_BYTES;
	char inside[STACK_BYTES];

	events_left = atol(argv[1]);
	levels = atoi(argv[2]);
	moment = argv[3];
	handle_signal(SIGUSR1, on_signal, SA_NODEFER | SA_ONSTACK);
	if (is(argv[4], "fiber"))
		fiber_stacks = map_memory(levels * STACK_BYTES);
	if (is(argv[4], "inside"))
		work(inside);
	else if (is(argv[4], "below"))
		join(start_thread_on(high, STACK_BYTES, work, low));
	else
		join(start_thread_on(low, STACK_BYTES, work, is(argv[4], "above") ? high : NULL));
	return 0;
}
