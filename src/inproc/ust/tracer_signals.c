#include "inproc/ust/tracer_signals.h"

#include <pthread.h>

#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"

int tracer_change_signals(int how, const sigset_t *mask, sigset_t *old)
{
	struct sigaction action;
	sigset_t fewer;

	/* Only a full set has SIGKILL. A mask that is being restored never does. */
	if (!mask || how == SIG_UNBLOCK || !sigismember(mask, SIGKILL) ||
	    sigaction(SIGCHLD, NULL, &action) ||
	    (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN))
		return pthread_sigmask(how, mask, old);
	fewer = *mask;
	sigdelset(&fewer, SIGCHLD);
	return pthread_sigmask(SIG_BLOCK, &fewer, old);
}

void tracer_signals_install(void)
{
	static const struct hook hooks[] = {
		{ .name = "pthread_sigmask", .replacement = tracer_change_signals },
		{ .name = "sigprocmask", .replacement = tracer_change_signals },
		{ 0 },
	};

	rebind_imports(&known_modules.ust, hooks);
	rebind_imports(&known_modules.ust_common, hooks);
}
