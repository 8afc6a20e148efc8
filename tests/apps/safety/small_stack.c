/*
 * Usage: small_stack thread | signal BYTES | overflow
 *
 * Emits the process's first event with little stack: on a thread of the least size, in a handler on
 * a stack of so many bytes, or in the handler of a stack overflow.
 */
#include <limits.h>

#include "mark.h"
#include "provider/common.h"

static volatile bool keep_going = true;

FRAME static void *emit(void *label)
{
	MARK(label, 0);
	return NULL;
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	emit("signal");
	if (number == SIGSEGV)
		_exit(0);
}

FRAME static void overflow(void)
{
	char padding[200];

	USE(padding);
	if (keep_going)
		overflow();
	STAY();
}

static void handle_on_own_stack(int number, size_t size)
{
	char *guard = map_memory(getpagesize() + size);

	REQUIRE(mprotect(guard, getpagesize(), PROT_NONE) == 0);
	use_signal_stack(guard + getpagesize(), size);
	handle_signal(number, on_signal, SA_ONSTACK);
}

static void *overflow_the_stack(void *unused)
{
	handle_on_own_stack(SIGSEGV, 64 * KIB);
	overflow();
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_attr_t attributes;
	pthread_t thread;

	if (is(argv[1], "signal")) {
		handle_on_own_stack(SIGUSR1, atol(argv[2]));
		return raise(SIGUSR1);
	}
	pthread_attr_init(&attributes);
	REQUIRE(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
	REQUIRE(pthread_create(&thread, &attributes,
			       is(argv[1], "thread") ? emit : overflow_the_stack, "thread") == 0);
	join(thread);
	return 0;
}
