/* SPDX-License-Identifier: MIT */
#include "provider/thread_state.h"

#include <pthread.h>
#include <signal.h>

#include "stack/unwind/readable.h"

/* Values of thread_state.owner that no real thread can have. */
#define NO_OWNER UINT64_C(0)
#define CHANGING_OWNER UINT64_MAX

/*
 * A new thread checks whether at most this many other threads have exited. Each check is a system
 * call, and the limit keeps their cost from growing with the number of threads.
 */
enum {
	MAX_OWNERS_ASKED = 8
};

THREAD_LOCAL struct thread_state *this_thread;

static struct thread_state *all_threads;
static struct thread_state *next_to_ask;

static uint64_t own_identity(void)
{
	return (uint64_t) system_call(SYS_getpid) << 32 | (uint32_t) system_call(SYS_gettid);
}

void threads_after_fork_in_child(void)
{
	uint64_t self = own_identity();

	for (struct thread_state *thread = all_threads; thread; thread = thread->next)
		thread->owner = thread == this_thread ? self : NO_OWNER;
}

void threads_visit_memory(void (*visit)(uintptr_t start, size_t size))
{
	for (struct thread_state *thread = all_threads; thread; thread = thread->next) {
		visit((uintptr_t) thread, sizeof(*thread));
		for (int i = 1; i < MAX_WORKSPACES && thread->workspaces[i]; i++)
			visit((uintptr_t) thread->workspaces[i], sizeof(struct workspace));
	}
}

void threads_init(void)
{
	pthread_atfork(NULL, NULL, threads_after_fork_in_child);
}

static bool take_from(struct thread_state *thread, uint64_t owner)
{
	return owner != CHANGING_OWNER &&
	       __atomic_compare_exchange_n(&thread->owner, &owner, CHANGING_OWNER, false,
					   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

/*
 * Whether the owning thread has exited. An owner with another process id is never taken to be gone:
 * it may be a thread of this process, recorded before a raw fork or a vfork.
 */
static bool is_gone(uint64_t owner, uint64_t self)
{
	return owner >> 32 == self >> 32 &&
	       system_call(SYS_tgkill, (long) (owner >> 32), (long) (uint32_t) owner, 0L) == -ESRCH;
}

static struct thread_state *take_unused(uint64_t self)
{
	struct thread_state *first = load_acquire(&all_threads), *thread;

	/*
	 * glibc reuses the stacks of exited threads, and their TLS with them. If a state's owner
	 * had its this_thread variable at the same address as ours, that owner has exited.
	 */
	for (thread = first; thread; thread = thread->next) {
		uint64_t owner = load_acquire(&thread->owner);
		bool was_here =
			load_relaxed(&thread->owner_variable) == &this_thread && owner != self;

		if ((owner == NO_OWNER || was_here) && take_from(thread, owner))
			return thread;
	}
	for (int asked = 0; first && asked < MAX_OWNERS_ASKED; asked++) {
		uint64_t owner;

		thread = load_acquire(&next_to_ask);
		thread = thread ? thread : first;
		store_release(&next_to_ask, thread->next);
		owner = load_acquire(&thread->owner);
		if (is_gone(owner, self) && take_from(thread, owner))
			return thread;
	}
	return NULL;
}

static struct thread_state *create_thread(void)
{
	struct thread_state *thread = pages_map(sizeof(*thread));

	if (!thread)
		return NULL;
	thread->owner = CHANGING_OWNER;
	thread->workspaces[0] = &thread->first;
	thread->first.lookup.capturer.is_outermost = true;
	thread->next = load_relaxed(&all_threads);
	while (!__atomic_compare_exchange_n(&all_threads, &thread->next, thread, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		continue;
	return thread;
}

/* Discards the cached data that a callback that never finished may have left inconsistent. */
static void recover(struct workspace *workspace)
{
	stack_lookup_forget(&workspace->lookup);
	for (int i = 0; i < KNOWN_FIELDS; i++)
		workspace->known_fields[i].field = NULL;
	for (int i = 0; i < MAX_TEXTS; i++)
		workspace->pending.texts[i].content = 0;
}

static void clear_for_new_owner(struct thread_state *thread)
{
	for (int i = 0; i < MAX_WORKSPACES && thread->workspaces[i]; i++) {
		struct workspace *workspace = thread->workspaces[i];

		recover(workspace);
		workspace->holder = NULL;
		workspace->pending.depth = 0;
		workspace->pending.broken_count = 0;
		for (int text = 0; text < MAX_TEXTS; text++)
			workspace->pending.texts[text].claim.probe = NULL;
	}
}

static struct thread_state *adopt_thread(void)
{
	uint64_t self = own_identity();
	struct thread_state *thread = take_unused(self), *found = NULL;

	if (!thread)
		thread = create_thread();
	if (!thread)
		return this_thread;
	clear_for_new_owner(thread);
	store_relaxed(&thread->owner_variable, &this_thread);
	/* A signal handler may have given this thread a state in the meantime. */
	if (__atomic_compare_exchange_n(&this_thread, &found, thread, false, __ATOMIC_RELAXED,
					__ATOMIC_RELAXED)) {
		store_release(&thread->owner, self);
		return thread;
	}
	store_release(&thread->owner, NO_OWNER);
	return found;
}

static bool is_hold_overwritten(const struct workspace *workspace)
{
	uintptr_t place = (uintptr_t) workspace->holder, token;

	if (own_stack_holds(place))
		return stack_word(place) != hold_token(workspace);
	return copy_if_readable(&token, place, sizeof(token)) && token != hold_token(workspace);
}

/*
 * Whether the stack has been unwound past the hold at theirs. If we had merely interrupted its
 * callback, that hold would be above ours on the same stack, or we would be on the alternate signal
 * stack and it would not.
 */
static bool is_hold_unwound(uintptr_t theirs, uintptr_t ours)
{
	bool are_we_on_alternate;
	stack_t alternate;

	if (system_call(SYS_sigaltstack, NULL, &alternate) != 0)
		return false;
	are_we_on_alternate = ours - (uintptr_t) alternate.ss_sp < alternate.ss_size;
	if (theirs - (uintptr_t) alternate.ss_sp < alternate.ss_size)
		return !are_we_on_alternate || theirs < ours;
	return !are_we_on_alternate && theirs < ours && own_stack_holds(theirs) &&
	       own_stack_holds(ours);
}

/*
 * Whether a signal handler has jumped, as with longjmp, out of the callback that holds the
 * workspace.
 *
 * Some of the checks need system calls. The caller allows those only when the second workspace is
 * held too, because the first is held whenever a signal interrupts a callback, which is common.
 */
static bool is_abandoned(const struct workspace *workspace, const struct hold *hold,
			 bool may_ask_kernel)
{
	uintptr_t theirs = (uintptr_t) workspace->holder, ours = (uintptr_t) hold;

	if (theirs == ours)
		return true;
	if ((may_ask_kernel || own_stack_holds(theirs)) && is_hold_overwritten(workspace))
		return true;
	return may_ask_kernel && is_hold_unwound(theirs, ours);
}

struct workspace *workspace_acquire_slowly(struct hold *hold)
{
	struct thread_state *thread = this_thread ? this_thread : adopt_thread();
	bool may_ask_kernel = thread && thread->workspaces[1] && thread->workspaces[1]->holder;

	for (int i = 0; thread && i < MAX_WORKSPACES; i++) {
		struct workspace *workspace = thread->workspaces[i];

		if (!workspace) {
			thread->has_nested = true;
			workspace = pages_map_once((void **) &thread->workspaces[i],
						   sizeof(*workspace));
			if (!workspace)
				return NULL;
		}
		if (workspace->holder && !is_abandoned(workspace, hold, may_ask_kernel))
			continue;
		if (workspace->holder) {
			workspace_hold(workspace, hold);
			recover(workspace);
		}
		workspace_hold(workspace, hold);
		return workspace;
	}
	return NULL;
}
