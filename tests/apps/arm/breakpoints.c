/*
 * Usage: breakpoints ADDRESS:SIZE...
 * Takes a signal at each of these instructions, with an event in the handler. An odd address is one
 * of Thumb code. There is one breakpoint at a time, since the walker reads the code.
 */
#include <alloca.h>
#include <stdarg.h>

#include "mark.h"
#include "provider/common.h"

/* Only the linter sees this file on another machine. */
#ifdef __arm__

#define TRAPPED __attribute__((section("trapped"))) FRAME

extern char __start_trapped[], __stop_trapped[];
static char originals[4 * KIB];
static volatile int opaque = 3;

TRAPPED static int leaf(int number)
{
	return number < opaque ? number + 1 : number * opaque;
}

TRAPPED static int leaf_with_frame(int number)
{
	volatile int words[40];

	words[opaque] = number;
	return words[opaque];
}

TRAPPED static int early_return(int number)
{
	if (number < 0)
		return 0;
	return leaf(leaf_with_frame(number)) + 1;
}

TRAPPED static int many_arguments(int count, ...)
{
	va_list arguments;

	va_start(arguments, count);
	count = early_return(va_arg(arguments, int)) + early_return(-1);
	va_end(arguments);
	return count;
}

/* These two are in different instruction sets, and so need different frame pointers. */
__attribute__((target("thumb"))) TRAPPED static int thumb_alloca(int bytes)
{
	USE(alloca(bytes));
	return many_arguments(1, bytes) + 1;
}

__attribute__((target("arm"))) TRAPPED static int arm_alloca(int bytes)
{
	USE(alloca(bytes));
	return thumb_alloca(bytes) + 1;
}

TRAPPED static int large_frame(int number)
{
	char padding[70 * KIB];

	USE(padding);
	return arm_alloca(number) + 1;
}

TRAPPED static int many_live_registers(void)
{
	int a = opaque, b = opaque, c = opaque, d = opaque, e = opaque, f = opaque, g = opaque;
	double x = opaque, y = opaque;

	return (((large_frame(100) * a + b) * c + d) * e + f) * g * x + y;
}

static void put_instruction(char *place, const void *instruction, size_t size)
{
	memcpy(place, instruction, size);
	__builtin___clear_cache(place, place + size);
}

/* Undefined instructions of the same size, which an IT block can skip as it would the original. */
static void set_breakpoint(const char *description)
{
	unsigned address, size;

	REQUIRE(sscanf(description, "%x:%u", &address, &size) == 2);
	put_instruction((char *) (uintptr_t) (address & ~1),
			address % 2 == 0 ? "\xf0\x00\xf0\xe7"
			: size == 2	 ? "\x00\xde"
					 : "\xf1\xf7\x00\xa0",
			size);
}

static void remove_breakpoint(void)
{
	put_instruction(__start_trapped, originals, __stop_trapped - __start_trapped);
}

FRAME static void on_trap(int number, siginfo_t *info, void *context)
{
	char *place = (char *) ((ucontext_t *) context)->uc_mcontext.arm_pc;

	remove_breakpoint();
	MARK("trap", place - __start_trapped);
}

int main(int count, char **words)
{
	static char signal_stack[256 * KIB];
	char *first_page = __start_trapped - (uintptr_t) __start_trapped % getpagesize();

	REQUIRE((size_t) (__stop_trapped - __start_trapped) <= sizeof(originals));
	REQUIRE(!mprotect(first_page, __stop_trapped - first_page,
			  PROT_READ | PROT_WRITE | PROT_EXEC));
	memcpy(originals, __start_trapped, __stop_trapped - __start_trapped);
	handle_signal(SIGILL, on_trap, SA_ONSTACK);
	/* With nothing cached, with all cached, and on an alternate stack. */
	for (int round = 0; round < opaque; round++) {
		if (round == 2)
			use_signal_stack(signal_stack, sizeof(signal_stack));
		for (int i = 1; i < count; i++) {
			set_breakpoint(words[i]);
			many_live_registers();
			remove_breakpoint();
		}
	}
	return 0;
}

#endif
