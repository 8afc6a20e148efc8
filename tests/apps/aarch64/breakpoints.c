/*
 * Takes a signal at every instruction of a few functions, with an event in the handler. So the
 * return address is by turns in the link register, signed, and on the stack. Prints whether the
 * processor signed any.
 */
#include <alloca.h>

#include "mark.h"
#include "provider/common.h"

#define TRAPPED __attribute__((section("trapped"))) FRAME

enum {
	MAX_INSTRUCTIONS = 1024,
	ADDRESS_BITS = 48
};

static const uint32_t breakpoint = 0xd4200000; /* brk #0 */

extern uint32_t __start_trapped[], __stop_trapped[];
static uint32_t originals[MAX_INSTRUCTIONS];
static volatile long opaque = 3;
static bool saw_signature;

TRAPPED static long leaf(long number)
{
	return number * opaque;
}

TRAPPED static long leaf_with_frame(long number)
{
	volatile long words[40];

	words[opaque] = number;
	return words[opaque];
}

TRAPPED static long tail_call(long number)
{
	return leaf(leaf_with_frame(number));
}

TRAPPED static long variable_size(long bytes)
{
	USE(alloca(bytes));
	return tail_call(bytes) + 1;
}

TRAPPED static long large_frame(long number)
{
	char padding[70 * KIB];

	USE(padding);
	return variable_size(number) + 1;
}

/* So many values live across a call that x29 is needed for one, if it is no frame pointer. */
TRAPPED static long many_live_registers(void)
{
	long a = opaque, b = opaque, c = opaque, d = opaque, e = opaque, f = opaque, g = opaque;
	long h = opaque, i = opaque, j = opaque, k = opaque, l = opaque;

	return (((((large_frame(100) * a + b) * c + d) * e + f) * g + h) * i + j) * k + l;
}

static void put_instruction(uint32_t *place, uint32_t instruction)
{
	*place = instruction;
	__builtin___clear_cache((char *) place, (char *) (place + 1));
}

FRAME static void on_trap(int number, siginfo_t *info, void *context)
{
	uint32_t *place = info->si_addr;

#ifdef __aarch64__
	saw_signature |= ((ucontext_t *) context)->uc_mcontext.regs[30] >> ADDRESS_BITS != 0;
#endif
	MARK("trap", place - __start_trapped);
	put_instruction(place, originals[place - __start_trapped]);
}

int main(void)
{
	static char signal_stack[256 * KIB];
	size_t count = __stop_trapped - __start_trapped;
	char *first_page = (char *) __start_trapped - (uintptr_t) __start_trapped % getpagesize();

	REQUIRE(count <= MAX_INSTRUCTIONS);
	REQUIRE(mprotect(first_page, (char *) __stop_trapped - first_page,
			 PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
	memcpy(originals, __start_trapped, count * sizeof(*originals));
	handle_signal(SIGTRAP, on_trap, SA_ONSTACK);
	/* With nothing cached, with all cached, and on an alternate stack. */
	for (int round = 0; round < opaque; round++) {
		if (round == 2)
			use_signal_stack(signal_stack, sizeof(signal_stack));
		for (size_t i = 0; i < count; i++)
			put_instruction(&__start_trapped[i], breakpoint);
		many_live_registers();
	}
	puts(saw_signature ? "signed" : "plain");
	return 0;
}
