/*
 * Prints its own stack, with no LTTng session.
 *
 *     cc -g -O2 -rdynamic -o backtrace backtrace.c \
 *         $(pkg-config --cflags --libs lttng-ust-callstack)
 */
#include <execinfo.h>
#include <lttng/ust-callstack.h>
#include <stdio.h>
#include <unistd.h>

enum {
	DEPTH = 64
};

__attribute__((noinline)) void warn_with_stack(const char *message)
{
	enum lttng_ust_callstack_end end;
	uintptr_t addresses[DEPTH];
	size_t count = lttng_ust_callstack_capture(addresses, DEPTH, &end);

	fprintf(stderr, "%s\n", message);
	backtrace_symbols_fd((void **) addresses, (int) count, STDERR_FILENO);
	if (end != LTTNG_UST_CALLSTACK_COMPLETE)
		fputs(end == LTTNG_UST_CALLSTACK_CUT ? "...\n" : "?\n", stderr);
}

int main(void)
{
	warn_with_stack("No configuration file; using the defaults");
	return 0;
}
