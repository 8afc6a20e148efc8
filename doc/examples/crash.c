/*
 * Prints the stack of the code that crashed, from the signal's handler.
 *
 *     cc -g -O2 -rdynamic -o crash crash.c $(pkg-config --cflags --libs lttng-ust-callstack)
 */
#include <execinfo.h>
#include <lttng/ust-callstack.h>
#include <signal.h>
#include <unistd.h>

enum {
	DEPTH = 64
};

static int *volatile missing_setting;

static void report_crash(int number, siginfo_t *info, void *ucontext)
{
	uintptr_t addresses[DEPTH];
	size_t count = lttng_ust_callstack_capture_context(ucontext, addresses, DEPTH, NULL);

	(void) info;
	backtrace_symbols_fd((void **) addresses, (int) count, STDERR_FILENO);
	_exit(128 + number);
}

__attribute__((noinline)) int read_setting(void)
{
	return *missing_setting;
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = report_crash, .sa_flags = SA_SIGINFO };

	sigaction(SIGSEGV, &action, NULL);
	return read_setting() > 0;
}
