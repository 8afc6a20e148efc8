/* Fails if a callback of the product changes anything that the program can see. */
#include <fenv.h>

#include "hook.h"
#include "provider/common.h"

enum {
	DESCRIPTORS = 256,
	UNUSUAL_ERRNO = 12345
};

struct state {
	struct {
		void (*function)(int);
		int flags;
	} handlers[NSIG];
	sigset_t blocked, pending;
	stack_t signal_stack;
	int descriptor_flags[DESCRIPTORS];
	long threads;
};

static struct state state_before, state_after;
static femode_t modes_before;

static void observe(struct state *state)
{
	memset(state, 0, sizeof(*state));
	for (int number = 1; number < NSIG; number++) {
		struct sigaction action = { 0 };

		sigaction(number, NULL, &action);
		state->handlers[number].function = action.sa_handler;
		state->handlers[number].flags = action.sa_flags;
	}
	sigprocmask(SIG_BLOCK, NULL, &state->blocked);
	sigpending(&state->pending);
	sigaltstack(NULL, &state->signal_stack);
	for (int fd = 0; fd < DESCRIPTORS; fd++)
		state->descriptor_flags[fd] = fcntl(fd, F_GETFD);
	state->threads = proc_figure("/proc/self/status", "Threads:");
}

void hook_before(enum hook_phase phase, char *stack)
{
	sigset_t one;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	pthread_cancel(pthread_self());
	sigemptyset(&one);
	sigaddset(&one, SIGWINCH);
	sigprocmask(SIG_BLOCK, &one, NULL);
	raise(SIGWINCH); /* stays pending only if it is never unblocked */
	observe(&state_before);

	fesetround(FE_UPWARD);
	feclearexcept(FE_ALL_EXCEPT);
	feraiseexcept(FE_DIVBYZERO);
	fegetmode(&modes_before);
	pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL); /* a cancellation point would end us */
	errno = UNUSUAL_ERRNO;
}

void hook_after(enum hook_phase phase, char *stack)
{
	femode_t modes_after = { 0 };

	REQUIRE(errno == UNUSUAL_ERRNO);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	REQUIRE(fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
	fegetmode(&modes_after);
	/* NOLINTBEGIN(bugprone-suspicious-memory-comparison): no padding is left unset */
	REQUIRE(memcmp(&modes_before, &modes_after, sizeof(femode_t)) == 0);
	observe(&state_after);
	REQUIRE(memcmp(&state_before, &state_after, sizeof(struct state)) == 0);
	/* NOLINTEND(bugprone-suspicious-memory-comparison) */
	REQUIRE(write(STDOUT_FILENO, "same\n", 5) == 5);
}
