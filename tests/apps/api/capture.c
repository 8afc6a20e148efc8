/* The two capture functions, against glibc's backtrace. The argument names a case. */
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "check.h"

static const uintptr_t untouched = 0x5a5a5a5a;
static uintptr_t found[ROOM + 1], expected[ROOM];
static size_t expected_count;
static int checks;

static size_t capture_with(const void *ucontext, size_t capacity,
			   enum lttng_ust_callstack_end *ret_end)
{
	size_t count;

	found[capacity] = untouched;
	errno = EDOM;
	count = ucontext ? lttng_ust_callstack_capture_context(ucontext, found, capacity, ret_end)
			 : lttng_ust_callstack_capture(found, capacity, ret_end);
	assert(errno == EDOM && found[capacity] == untouched);
	return count;
}

static size_t (*volatile const capture)(const void *, size_t,
					enum lttng_ust_callstack_end *) = capture_with;

/* The first own frames are this file's, at calls that backtrace did not pass through. */
static NOINLINE void check_capacities(const void *ucontext, const uintptr_t *frames, size_t count)
{
	const size_t own = ucontext ? 0 : 3, all = own + count;
	const size_t capacities[] = { ROOM, all + 1, all, all - 1, own + 1, 1 };

	for (size_t i = 0; i < sizeof(capacities) / sizeof(*capacities); i++) {
		enum lttng_ust_callstack_end end = LTTNG_UST_CALLSTACK_UNSURE;
		size_t wanted = capacities[i] < all ? capacities[i] : all;

		assert(capture(ucontext, capacities[i], NULL) == wanted);
		assert(capture(ucontext, capacities[i], &end) == wanted);
		assert(end ==
		       (wanted < all ? LTTNG_UST_CALLSTACK_CUT : LTTNG_UST_CALLSTACK_COMPLETE));
		assert(!own || !wanted || found[0] - (uintptr_t) capture < 512);
		for (size_t frame = own; frame < wanted; frame++)
			assert(found[frame] == frames[frame - own]);
	}
	checks++;
}

static void handle(int number, siginfo_t *info, void *ucontext)
{
	(void) number;
	(void) info;
	/* This function, the trampoline, and the interrupted instruction. */
	expected_count = backtrace((void **) expected, ROOM);
	expected[1] = LTTNG_UST_CALLSTACK_SIGNAL;
	check_capacities(ucontext, expected + 2, expected_count - 2);
	check_capacities(NULL, expected + 1, expected_count - 1);
	NO_TAIL_CALL();
}

static NOINLINE void descend(int depth, int signal_number)
{
	if (depth) {
		descend(depth - 1, signal_number);
	} else if (signal_number) {
		raise(signal_number);
	} else {
		expected_count = backtrace((void **) expected, ROOM);
		check_capacities(NULL, expected + 1, expected_count - 1);
	}
	NO_TAIL_CALL();
}

static void *run_thread(void *unused)
{
	descend(3, 0);
	return unused;
}

int main(int argc, char **argv)
{
	static char alternate_stack[1 << 18];
	struct sigaction action;
	stack_t alternate;
	pthread_t thread;

	assert(argc == 2);
	memset(&action, 0, sizeof(action));
	action.sa_sigaction = handle;
	action.sa_flags = SA_SIGINFO | SA_ONSTACK;
	sigaction(SIGUSR1, &action, NULL);
	alternate.ss_sp = alternate_stack;
	alternate.ss_size = sizeof(alternate_stack);
	alternate.ss_flags = 0;
	if (!strcmp(argv[1], "alternate"))
		sigaltstack(&alternate, NULL);
	if (!strcmp(argv[1], "thread")) {
		pthread_create(&thread, NULL, run_thread, NULL);
		pthread_join(thread, NULL);
	} else if (!strcmp(argv[1], "plain") || !strcmp(argv[1], "deep")) {
		descend(strcmp(argv[1], "deep") ? 3 : 1500, 0);
	} else {
		descend(3, SIGUSR1);
	}
	printf("%d\n", checks);
	return 0;
}
