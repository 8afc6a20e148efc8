/* SPDX-License-Identifier: MIT */
/* The process's side of record --pid: it joins and leaves recordings. See attach_order.h. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "protocol/control/attach_order.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/heap/allocator_total.h"
#include "recorder/hooks/heap/heap_hooks.h"
#include "recorder/hooks/heap/sampler.h"
#include "recorder/hooks/process/memory_locking.h"
#include "recorder/hooks/process/page_list_events.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/process/virtual_size.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/hooks/time/cpu/cpu_sampler.h"
#include "recorder/hooks/time/cpu/signal_stack.h"
#include "recorder/hooks/time/realtime/thread_counters.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/hooks/time/waits/waits.h"
#include "recorder/link/own_memory.h"
#include "recorder/link/pool_change.h"
#include "recorder/output/output.h"
#include "recorder/preload/hooks.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/rebind/rebind.h"
#include "recorder/scan/watch.h"
#include "recorder/ust/lttng.h"

enum {
	/*
	 * How long a fork and an attach or detach wait for each other. The wait is bounded, because
	 * each may hold a lock that the other needs.
	 */
	PATIENCE_NAPS = 1000 * 1000 / NAP_MICROSECONDS,
	ADOPTION_STACK_SIZE = 48 << 10,
};

/*
 * Held during a change, meaning an attach or a detach, and during a fork. A child that was forked
 * in the middle of a change would have half a recording. Events never take this lock.
 */
static pthread_mutex_t change_lock = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL bool fork_has_lock;

/* Forks also wait for each other. Only the time while this is set counts towards their timeout. */
static bool is_changing;

static void before_fork(void)
{
	for (int naps = 0; naps < PATIENCE_NAPS; naps += load_relaxed(&is_changing)) {
		if ((fork_has_lock = !pthread_mutex_trylock(&change_lock)))
			return;
		nap();
	}
}

static void after_fork_in_parent(void)
{
	if (fork_has_lock)
		pthread_mutex_unlock(&change_lock);
}

/*
 * If the fork timed out waiting for the lock, the child drops the pool. record attaches to it
 * later.
 */
static void after_fork_in_child(void)
{
	change_lock = (pthread_mutex_t) PTHREAD_MUTEX_INITIALIZER;
	is_changing = false;
	if (!fork_has_lock)
		pool_change_drop();
}

/*
 * Our handler is registered last, so a fork takes change_lock before the allocator's locks, which a
 * change needs.
 */
static void hold_off_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* record makes each thread call this in turn, on a stack of ours. */
static void adopt_thread(struct thread_order *order)
{
	order->is_done = !(thread_counters_are_on() && signal_stack_holds(order->stack_pointer)) &&
			 cpu_sampler_adopt_thread(order->stack_pointer);
	if (!order->is_done)
		return;
	if (thread_counters_are_on() && !thread_is_lttngs(0))
		thread_counters_begin_own_thread(time_recording_place_own_thread(), false);
	waits_adopt_call(order->call);
}

static void offer_adoption(struct attach_order *order)
{
	static char *stack;

	if (!waits_are_on() &&
	    ((!cpu_sampler_is_on() && !thread_counters_are_on()) || is_single_threaded()))
		return;
	if (!(stack = stack ?: pages_map(ADOPTION_STACK_SIZE))) {
		recording_link_report(OBSTACLE_NO_TIMER);
		return;
	}
	order->thread_function = (uintptr_t) adopt_thread;
	order->thread_stack_top = (uintptr_t) stack + ADOPTION_STACK_SIZE;
}

static void leave(void)
{
	time_recording_stop();
	descriptors_stop();
	pool_change_drop();
	heap_hooks_sample(recording_link.is_by_hand ? sampler_interval_of(environ) : 0, true);
	/*
	 * A scan must have seen every block, and must not stop the threads of a process that goes
	 * on.
	 */
	watch_give_up();
}

static enum obstacle begin(const struct attach_order *order)
{
	if (!pool_change_join(order->state_path, order->libraries))
		return OBSTACLE_OUT_OF_REACH;
	heap_hooks_sample(recording_link.state->sample_bytes, true);
	if (hooks_are_missing())
		hooks_install();
	return output_begin_process() ? OBSTACLE_NONE : OBSTACLE_NO_SESSION;
}

static enum obstacle join(struct attach_order *order)
{
	enum obstacle obstacle;

	/*
	 * The process event must come first, so even this thread's events are dropped until then.
	 */
	if (!recording_link.is_by_hand)
		write_gate_close(GATE_SHUT);
	holds_gate = false;
	obstacle = begin(order);
	write_gate_reopen();
	if (obstacle) {
		leave();
		return obstacle;
	}
	if (rebind_has_failed())
		recording_link_report(OBSTACLE_CANNOT_REBIND);
	descriptors_start();
	allocator_total_begin();
	time_recording_start();
	virtual_size_begin();
	page_list_events_begin();
	offer_adoption(order);
	limits_notice();
	return OBSTACLE_NONE;
}

static enum obstacle prepare_tracepoints(void)
{
	recording_link.is_attached = true;
	lttng_start();
	return lttng.provider ? OBSTACLE_NONE : OBSTACLE_TRACEPOINTS_UNHEARD;
}

static enum attach_answer close_accounts(void)
{
	time_recording_stop();
	virtual_size_end();
	allocator_total_end();
	return ATTACH_DONE;
}

static enum attach_answer obey(struct attach_order *order)
{
	write_gate_notice_fork(false);
	if (write_gate_is_stopped() || seccomp_bars_start()) {
		order->obstacle = OBSTACLE_SECCOMP;
		return ATTACH_FAILED;
	}
	if (order->step == ATTACH_CLOSE_ACCOUNTS)
		return close_accounts();
	if (recording_link_is_live())
		return ATTACH_BUSY;
	own_memory_find_out_locking();
	/* Leave any earlier recording, whose record command was killed or belongs to our parent. */
	if (recording_link.state)
		leave();
	if (order->step == ATTACH_PREPARE_TRACEPOINTS)
		order->obstacle = prepare_tracepoints();
	else if (order->step == ATTACH_JOIN)
		order->obstacle = join(order);
	memory_locking_release_ours();
	return order->obstacle ? ATTACH_FAILED : ATTACH_DONE;
}

/* Volatile, because libc declares that dlsym never calls back into its caller's file. */
static THREAD_LOCAL struct attach_order *volatile waiting_order;

static void do_nothing(void)
{
}

/*
 * An IFUNC resolver that carries out the order. No library may be half loaded while we change
 * references, and glibc offers no way to take the loader's lock. But dlsym holds that lock while it
 * calls a resolver. A fork that is under way may need the loader's lock, so this function only
 * tries change_lock, and does not wait for it.
 */
__attribute__((used)) static void (*obey_under_loaders_lock(void))(void)
{
	if (waiting_order && !pthread_mutex_trylock(&change_lock)) {
		store_relaxed(&is_changing, true);
		waiting_order->answer = obey(waiting_order);
		store_relaxed(&is_changing, false);
		pthread_mutex_unlock(&change_lock);
	}
	return do_nothing;
}

EXPORT void lttng_ust_callstack_private_install(void)
	__attribute__((ifunc("obey_under_loaders_lock")));

static void obey_between_forks(struct attach_order *order)
{
	void *own = dlopen(known_modules.own.loaded.path, RTLD_NOW | RTLD_NOLOAD);

	waiting_order = order;
	for (int naps = 0; own && !order->answer && naps < PATIENCE_NAPS; naps++) {
		if (naps)
			nap();
		(void) !dlsym(own, "lttng_ust_callstack_private_install");
	}
	waiting_order = NULL;
	if (!order->answer) {
		order->obstacle = OBSTACLE_LOADER_BUSY;
		order->answer = ATTACH_FAILED;
	}
}

/*
 * record calls this on a thread that it has created, or on the process's only thread at a safe
 * point.
 */
EXPORT void lttng_ust_callstack_private_attach(struct attach_order *order);
void lttng_ust_callstack_private_attach(struct attach_order *order)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int saved_errno = errno, cancel_state;

	if (order->version != ATTACH_VERSION) {
		order->answer = ATTACH_OTHER_VERSION;
		return;
	}
	if (order->step >= ATTACH_SILENCE_THREAD) {
		thread_counters_end_own_thread();
		waits_end_own_thread(true);
		cpu_sampler_silence_own_thread();
	}
	if (order->step == ATTACH_SILENCE_THREAD)
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_once(&once, hold_off_forks);
	obey_between_forks(order);
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
}
