/* Emits below each shape of frame that a C compiler makes. The label names the shape. */
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>

#include "common.h"
#include "mark.h"

static volatile int opaque = 3;
static jmp_buf way_back;

FRAME static void emit(const char *label)
{
	MARK(label, 0);
}

FRAME static void recursive(int levels)
{
	if (levels)
		recursive(levels - 1);
	emit("recursive");
	STAY();
}

FRAME static void variable_size(int bytes)
{
	USE(alloca(bytes));
	emit("alloca");
	STAY();
}

FRAME static void realigned(int length, int levels)
{
	_Alignas(64) char aligned[64];
	char variable[length];

	USE(aligned);
	USE(variable);
	if (levels)
		realigned(length * 7, levels - 1);
	emit("realigned");
	STAY();
}

FRAME static void huge_frame(void)
{
	char padding[300 * KIB];

	USE(padding);
	emit("huge");
	STAY();
}

FRAME static long stack_arguments(int count, ...)
{
	va_list arguments;
	long sum = 0;

	va_start(arguments, count);
	while (count--)
		sum += va_arg(arguments, int);
	va_end(arguments);
	emit("arguments");
	return sum;
}

FRAME static long many_live_registers(void)
{
	long a = opaque, b = opaque, c = opaque, d = opaque, e = opaque, f = opaque, g = opaque;

	emit("registers");
	return ((((a * opaque + b) * opaque + c) * d + e) * f) + g;
}

FRAME static void tail_call(void)
{
	emit("tail");
}

__attribute__((cold)) FRAME static void rarely(void)
{
	emit("cold");
	STAY();
}

FRAME static int split_and_shrink_wrapped(int number)
{
	if (number < 0)
		return 0;
	if (number == 3)
		rarely();
	emit("hot");
	return number + opaque;
}

__attribute__((noreturn)) FRAME static void leave(void)
{
	emit("noreturn");
	longjmp(way_back, 1);
}

FRAME static void ends_in_a_call(void)
{
	leave();
}

FRAME static int compare(const void *left, const void *right)
{
	emit("callback");
	return *(const int *) left - *(const int *) right;
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	emit("signal");
	STAY();
}

FRAME static void *all_shapes(void *unused)
{
	int numbers[] = { 4, 1, 3, 2 };

	recursive(opaque);
	for (int bytes = 1; bytes < 5000; bytes *= 8)
		variable_size(bytes);
	realigned(opaque, 2);
	huge_frame();
	stack_arguments(11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, opaque);
	many_live_registers();
	tail_call();
	split_and_shrink_wrapped(opaque);
	if (!setjmp(way_back))
		ends_in_a_call();
	qsort(numbers, LENGTH(numbers), sizeof(*numbers), compare);
	raise(SIGUSR1);
	STAY();
	return NULL;
}

FRAME static void at_exit(void)
{
	emit("exit");
	STAY();
}

int main(void)
{
	handle_signal(SIGUSR1, on_signal, 0);
	atexit(at_exit);
	for (int round = 0; round < opaque; round++)
		all_shapes(NULL);
	join(start_thread(all_shapes, NULL));
	return 0;
}
