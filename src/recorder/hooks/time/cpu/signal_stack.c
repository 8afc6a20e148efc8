/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu/signal_stack.h"

#include <limits.h>
#include <sys/auxv.h>
#include <sys/param.h>

#include "common/system/system.h"
#include "recorder/hooks/time/cpu/sample_signal.h"
#include "recorder/hooks/time/realtime/thread_counters.h"
#include "recorder/link/tracer_costs.h"

/* SS_AUTODISARM, which libc does not define. It disables the stack while a handler runs on it. */
#define AUTODISARM (1U << 31)

#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif

enum {
	/* The program's handlers with SA_ONSTACK run here too. Only the part in use is resident. */
	OWN_STACK_SIZE = 256 << 10,
	USED_BY_SAMPLES = 32 << 10,
	/* The stack space that our handler uses before it checks how much is left. */
	HANDLER_ENTRY_SIZE = 512,
#ifdef __x86_64__
	/*
	 * Only AMX needs more, and the kernel permits AMX only if every alternate stack is large.
	 */
	LARGEST_USUAL_FRAME = 4096,
#else
	LARGEST_USUAL_FRAME = INT_MAX,
#endif
	FRAME_IF_UNKNOWN = 5120,
};

HOOKED(sigaction);

/*
 * Set once the program has its own alternate stack. Its SA_ONSTACK handlers then block our signal.
 */
static bool are_handlers_guarded;
static bool was_mask_extended[_NSIG];

/* sigaddset refuses our signal, so we set its bit directly. */
static unsigned long *sample_word(sigset_t *set)
{
	return (unsigned long *) set;
}

#define SAMPLE_BIT (1UL << (SAMPLE_SIGNAL - 1))

/* Adds our signal to the mask of an SA_ONSTACK handler. Returns whether the action has changed. */
static bool extend_mask(struct sigaction *action)
{
	if (!(action->sa_flags & SA_ONSTACK) || action->sa_handler == SIG_DFL ||
	    action->sa_handler == SIG_IGN || *sample_word(&action->sa_mask) & SAMPLE_BIT)
		return false;
	*sample_word(&action->sa_mask) |= SAMPLE_BIT;
	return true;
}

/* If another thread changes the action meanwhile, our write overwrites it. The loop restores it. */
static void guard_handler(int number)
{
	struct sigaction expected, wanted, displaced;

	if (real_sigaction(number, NULL, &expected))
		return;
	wanted = expected;
	for (bool must_write = extend_mask(&wanted); must_write;) {
		store_relaxed(&was_mask_extended[number], true);
		if (real_sigaction(number, &wanted, &displaced))
			return;
		must_write = displaced.sa_handler != expected.sa_handler ||
			     displaced.sa_flags != expected.sa_flags;
		expected = wanted;
		wanted = displaced;
		extend_mask(&wanted);
	}
}

void signal_stack_notice_action(int number)
{
	int saved_errno = errno;

	if (load_acquire(&are_handlers_guarded))
		guard_handler(number);
	errno = saved_errno;
}

static void guard_handlers(void)
{
	static bool is_done;

	/* A thread that arrives meanwhile repeats the work, so that it is not sampled too early. */
	if (load_acquire(&is_done) || !real_sigaction)
		return;
	__atomic_store_n(&are_handlers_guarded, true, __ATOMIC_SEQ_CST);
	for (int number = 1; number < _NSIG; number++)
		signal_stack_notice_action(number);
	store_release(&is_done, true);
}

static int hook_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
	const bool was_guarded = load_acquire(&are_handlers_guarded);
	bool is_extended = false;
	struct sigaction copy;

	if (action && was_guarded) {
		copy = *action;
		is_extended = extend_mask(&copy);
		action = &copy;
	}
	if (real_sigaction(number, action, old))
		return -1;
	if (old && load_relaxed(&was_mask_extended[number]))
		*sample_word(&old->sa_mask) &= ~SAMPLE_BIT;
	if (is_extended)
		store_relaxed(&was_mask_extended[number], true);
	if (action && !was_guarded)
		signal_stack_notice_action(number);
	if (action && was_guarded && action->sa_flags & SA_ONSTACK &&
	    (number == SIGUSR1 || number == SIGUSR2)) {
		thread_counters_pause_faults();
		thread_counters_resume_faults();
	}
	return 0;
}

void signal_stack_hook(struct dynamic_module *libc)
{
	static const struct hook hooks[] = { HOOK(sigaction), { 0 } };

	rebind_definitions(libc, hooks);
}

static stack_t current_stack(void)
{
	stack_t stack = { .ss_flags = SS_DISABLE };

	system_call(SYS_sigaltstack, NULL, &stack);
	return stack;
}

bool signal_stack_holds(uintptr_t address)
{
	const stack_t stack = current_stack();

	return address - (uintptr_t) stack.ss_sp < stack.ss_size;
}

static bool is_ours(const struct timed_thread *thread, const stack_t *stack)
{
	return thread->signal_stack && stack->ss_sp == thread->signal_stack;
}

static bool install_ours(struct timed_thread *thread)
{
	const size_t guard = getpagesize();
	char *memory = thread->signal_stack ? NULL : pages_map(guard + OWN_STACK_SIZE);

	if (memory) {
		system_call(SYS_mprotect, memory, guard, (long) PROT_NONE);
		thread->signal_stack = memory + guard;
	}
	return thread->signal_stack && !system_call(SYS_sigaltstack,
						    (&(stack_t){ .ss_sp = thread->signal_stack,
								 .ss_size = OWN_STACK_SIZE }),
						    NULL);
}

static size_t kernel_frame_size(void)
{
	int saved_errno = errno;
	size_t size = getauxval(AT_MINSIGSTKSZ) ?: FRAME_IF_UNKNOWN;

	errno = saved_errno;
	return MIN(size, LARGEST_USUAL_FRAME);
}

bool signal_stack_prepare(struct timed_thread *thread)
{
	const stack_t stack = current_stack();

	if (stack.ss_flags & SS_DISABLE)
		return install_ours(thread);
	if (is_ours(thread, &stack))
		return true;
	guard_handlers();
	return !(stack.ss_flags & AUTODISARM) &&
	       stack.ss_size >= kernel_frame_size() + HANDLER_ENTRY_SIZE;
}

void signal_stack_prefault(const struct timed_thread *thread)
{
	tracer_prefault((uintptr_t) thread->signal_stack + OWN_STACK_SIZE - USED_BY_SAMPLES,
			USED_BY_SAMPLES, true);
}

static bool runs_on_alternate_stack(int number)
{
	struct sigaction action;

	return real_sigaction && !real_sigaction(number, NULL, &action) &&
	       action.sa_flags & SA_ONSTACK;
}

bool signal_stack_may_become_fiber(const struct timed_thread *thread)
{
	const stack_t stack = current_stack();

	return !is_ours(thread, &stack) &&
	       (runs_on_alternate_stack(SIGUSR1) || runs_on_alternate_stack(SIGUSR2));
}

bool signal_stack_remove(const struct timed_thread *thread)
{
	const stack_t stack = current_stack();

	return !is_ours(thread, &stack) ||
	       !system_call(SYS_sigaltstack, &(stack_t){ .ss_flags = SS_DISABLE }, NULL);
}

int signal_stack_change(const struct timed_thread *thread, const stack_t *stack, stack_t *old)
{
	if (syscall(SYS_sigaltstack, stack, old))
		return -1;
	if (old && thread && is_ours(thread, old))
		*old = (stack_t){ .ss_flags = SS_DISABLE };
	return 0;
}
