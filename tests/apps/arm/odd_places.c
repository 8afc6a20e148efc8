/* Emits from places that the unwind tables of 32-bit ARM describe wrongly, or not at all. */
#include <ucontext.h>

#include "mark.h"
#include "provider/common.h"

/*
 * Two functions that call their argument. The second has no table, and no linker can tell, since
 * they share a section. It leaves a return address just where the first one's table would look.
 */
void with_table(void (*function)(void)), after_table(void (*function)(void));
__asm__(".pushsection .text.neighbours, \"ax\"; .syntax unified; .p2align 2\n"
	".type with_table, %function; with_table: .fnstart\n"
	"push {r4, lr}; .save {r4, lr}\n"
	"blx r0\n"
	"returns_to_neighbour: pop {r4, pc}\n"
	".fnend; .size with_table, . - with_table\n"
	".type after_table, %function; after_table:\n"
	"push {r4, lr}; sub sp, #8\n"
	"ldr r1, =returns_to_neighbour; str r1, [sp, #4]\n"
	"blx r0\n"
	"add sp, #8; pop {r4, pc}\n"
	".size after_table, . - after_table; .popsection");

static const char *volatile label;

FRAME static void emit(void)
{
	MARK(label, 0);
}

FRAME static void on_signal(int number)
{
	emit();
	STAY();
}

FRAME static void *in_thread(void *unused)
{
	emit();
	return unused;
}

int main(void)
{
	static char stack[64 * KIB];
	ucontext_t home, fiber;

	label = "with table";
	with_table(emit);
	label = "after table";
	after_table(emit);
	/* Without SA_SIGINFO, the kernel makes another kind of frame. */
	label = "plain signal";
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
	label = "thread";
	join(start_thread(in_thread, NULL));
	label = "fiber";
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	fiber.uc_link = &home;
	makecontext(&fiber, emit, 0);
	swapcontext(&home, &fiber);
	label = "exit";
	atexit(emit);
	exit(0);
}
