#include "inproc/process/time/sample_signal.h"

#include <pthread.h>

#include "inproc/output/write_gate.h"
#include "inproc/support/system.h"

enum {
	KERNEL_MASK_SIZE = _NSIG / 8
};

/* What follows the handler differs between processors. */
struct kernel_action {
	void (*handler)(int number, siginfo_t *info, void *context);
	uint64_t rest[4];
};

HOOKED(pthread_cancel);

static void (*take_sample)(int code, const ucontext_t *context);
static void (*libc_handler)(int number, siginfo_t *info, void *context);
static struct kernel_action ours;

static void on_signal(int number, siginfo_t *info, void *context)
{
	if (info->si_code == SI_TIMER || info->si_code == POLL_IN || info->si_code == POLL_HUP) {
		take_sample(info->si_code, context);
	} else if (load_acquire(&libc_handler)) {
		/* It may end the thread, whose cleanup handlers must find their own mask. */
		system_call(SYS_rt_sigprocmask, (long) SIG_SETMASK,
			    &((ucontext_t *) context)->uc_sigmask, NULL, (long) KERNEL_MASK_SIZE);
		libc_handler(number, info, context);
	}
}

static long change_action(int number, const struct kernel_action *action, struct kernel_action *ret)
{
	return system_call(SYS_rt_sigaction, (long) number, action, ret, (long) KERNEL_MASK_SIZE);
}

static bool is_handled(const struct kernel_action *action)
{
	return (uintptr_t) action->handler > (uintptr_t) SIG_IGN;
}

/* glibc installs its handler at the first pthread_cancel. That one overlooks samples. */
bool sample_signal_reclaim(void)
{
	struct kernel_action found = { 0 };

	if (!ours.handler || change_action(SAMPLE_SIGNAL, NULL, &found))
		return false;
	if (found.handler == on_signal)
		return true;
	if (is_handled(&found))
		store_release(&libc_handler, found.handler);
	return !change_action(SAMPLE_SIGNAL, &ours, NULL);
}

/* Go's stacks have no room for a signal. It marks a handler that it finds, as it does its own. */
static bool needs_alternate_stack(void)
{
	struct sigaction preemption;

	return !sigaction(SIGURG, NULL, &preemption) && preemption.sa_flags & SA_ONSTACK;
}

/*
 * Only libc knows the code that returns from a handler, and it refuses our signal. So it spells the
 * action out for one that nothing sends.
 */
static void spell_action(void)
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART |
						(needs_alternate_stack() ? SA_ONSTACK : 0) };
	struct kernel_action before;

	sigfillset(&action.sa_mask);
	if (!change_action(SIGSTKFLT, NULL, &before) && !sigaction(SIGSTKFLT, &action, NULL))
		change_action(SIGSTKFLT, &before, &ours);
}

bool sample_signal_handle(void (*on_sample)(int code, const ucontext_t *context))
{
	take_sample = on_sample;
	if (!ours.handler)
		spell_action();
	return sample_signal_reclaim();
}

void sample_signal_discard(void)
{
	unsigned long mask[KERNEL_MASK_SIZE / sizeof(long)] = { 1UL << (SAMPLE_SIGNAL - 1) };

	while (system_call(SYS_rt_sigtimedwait, mask, NULL, (long[2]){ 0 },
			   (long) KERNEL_MASK_SIZE) > 0)
		continue;
}

static int hook_pthread_cancel(pthread_t thread)
{
	int error;

	/* Go may have marked it since. */
	if (ours.handler && !write_gate_is_stopped()) {
		struct kernel_action found = { 0 };

		if (!change_action(SAMPLE_SIGNAL, NULL, &found) && found.handler == on_signal)
			ours = found;
	}
	error = real_pthread_cancel(thread);
	if (!write_gate_is_stopped())
		sample_signal_reclaim();
	return error;
}

void sample_signal_hook(struct dynamic_module *libc)
{
	static const struct hook hooks[] = { HOOK(pthread_cancel), { 0 } };

	rebind_definitions(libc, hooks);
}
