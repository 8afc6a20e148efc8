/*
 * Usage: jumping_out JUMPS same|own
 *
 * A timer's handler leaves by siglongjmp whenever it finds the product sizing an event. After each
 * jump comes an event labelled "after", from a stack that may be shallower or deeper.
 */
#include <setjmp.h>

#include "hook.h"
#include "mark.h"
#include "provider/branches.h"
#include "storm.h"

static sigjmp_buf way_out;
static volatile sig_atomic_t may_jump, sizing;
static const char *label;
static unsigned seed;

FRAME static void emit(void)
{
	MARK(label, 0);
}

static void emit_somewhere(const char *text)
{
	label = text;
	branch_out(next_random(&seed), next_random(&seed) % 9, emit);
}

void hook_before(enum hook_phase phase, char *stack)
{
	sizing = phase == HOOK_SIZE;
}

void hook_after(enum hook_phase phase, char *stack)
{
	sizing = false;
}

static void on_timer(int number, siginfo_t *info, void *context)
{
	storm_continue();
	if (may_jump && sizing)
		siglongjmp(way_out, 1);
}

int main(int argc, char **argv)
{
	static long jumps;

	if (is(argv[2], "own"))
		use_signal_stack(map_memory(256 * KIB), 256 * KIB);
	handle_signal(SIGPROF, on_timer, SA_ONSTACK);
	storm_start(20);
	while (jumps++ < atol(argv[1])) {
		if (!sigsetjmp(way_out, true)) {
			for (may_jump = true;;)
				emit_somewhere("before");
		}
		may_jump = sizing = false;
		emit_somewhere("after");
	}
	/* The jumps left LTTng's own read lock held, which its destructors would wait for. */
	_exit(0);
}
