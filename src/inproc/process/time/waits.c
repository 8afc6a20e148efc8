#include "inproc/process/time/waits.h"

#include <linux/posix_types.h>
#include <pthread.h>
#include <sys/resource.h>

#include "inproc/output/output.h"
#include "inproc/output/write_gate.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/support/system.h"
#include "inproc/support/ticks.h"

enum {
	/* Asking before every call would cost more than many calls do. */
	SWITCHES_STAY_FRESH_NANOSECONDS = 50 * 1000,
};

struct wanted_lock wanted_locks[1 << WANTED_LOCK_BITS];

static uint64_t min_wait; /* 0 while it is off */

/* How often the thread had given up the processor by itself, and when we asked. */
static THREAD_LOCAL struct {
	long count;
	uint64_t time;
} switches;

static void forget_parent(void)
{
	switches.time = 0;
	for (size_t i = 0; i < ARRAY_SIZE(wanted_locks); i++) {
		if (wanted_locks[i].waiters)
			wanted_locks[i] = (struct wanted_lock){ 0 };
	}
}

void waits_start(uint64_t nanoseconds)
{
	static bool follows_forks;

	if (!follows_forks)
		follows_forks = !pthread_atfork(NULL, NULL, forget_parent);
	store_relaxed(&min_wait, nanoseconds);
}

void waits_stop(void)
{
	store_relaxed(&min_wait, 0);
}

bool waits_are_on(void)
{
	return load_relaxed(&min_wait) && !write_gate_is_stopped() && !recording_is_over();
}

static void count_switches(uint64_t now)
{
	/* As the kernel has it. libc's struct rusage is longer if it was given 64-bit time. */
	struct {
		__kernel_long_t times[4], others[12], voluntary_switches, involuntary_switches;
	} usage;

	/* If the kernel will not say, every slow call counts. */
	switches.count = system_call(SYS_getrusage, (long) RUSAGE_THREAD, &usage)
				 ? switches.count + 1
				 : usage.voluntary_switches;
	switches.time = now;
}

struct wait wait_begin(const void *caller)
{
	uint64_t now;

	if (!waits_are_on() || is_tracer_code(caller))
		return (struct wait){ 0 };
	now = monotonic_nanoseconds();
	if (now - switches.time > SWITCHES_STAY_FRESH_NANOSECONDS)
		count_switches(now);
	return (struct wait){ now, switches.count };
}

/* A call can also be slow because it has much to do, or because the thread was preempted. */
void wait_end(struct wait wait, const char *call, uintptr_t object, void *caller)
{
	uint64_t now;

	if (!wait.start || !waits_are_on())
		return;
	now = monotonic_nanoseconds();
	/* A vforked child has this thread's variables, but its own count of switches. */
	if (now - wait.start < load_relaxed(&min_wait) || !is_own_process())
		return;
	count_switches(now);
	if (switches.count != wait.switches)
		output_event(&(struct recorded_event){ .type = RECORDED_WAIT,
						       .numbers = { object, now - wait.start },
						       .text = call },
			     caller);
}

struct wait lock_wait_begin(const void *lock, const void *caller)
{
	struct wanted_lock *place = wanted_lock_place(lock);
	struct wait wait = wait_begin(caller);

	if (!wait.start)
		return wait;
	if (!__atomic_fetch_add(&place->waiters, 1, __ATOMIC_SEQ_CST))
		store_relaxed(&place->since, wait.start);
	__atomic_store_n(&place->lock, lock, __ATOMIC_SEQ_CST);
	return wait;
}

void lock_wait_end(struct wait wait, const char *call, const void *lock, void *caller)
{
	struct wanted_lock *place = wanted_lock_place(lock);

	/* A new waiter may come between the two steps. */
	if (wait.start && !__atomic_sub_fetch(&place->waiters, 1, __ATOMIC_SEQ_CST)) {
		__atomic_store_n(&place->lock, NULL, __ATOMIC_SEQ_CST);
		if (__atomic_load_n(&place->waiters, __ATOMIC_SEQ_CST))
			store_relaxed(&place->lock, lock);
	}
	wait_end(wait, call, (uintptr_t) lock, caller);
}

/* A waiter takes time to wake, so half the threshold will do. It also bounds the rate of events. */
void lock_release_wanted(const void *lock, void *caller)
{
	struct wanted_lock *place = wanted_lock_place(lock);
	uint64_t now;

	if (!waits_are_on() || is_tracer_code(caller))
		return;
	now = monotonic_nanoseconds();
	if ((int64_t) (now - load_relaxed(&place->since)) < (int64_t) load_relaxed(&min_wait) / 2)
		return;
	store_relaxed(&place->since, now);
	OUTPUT_NUMBERS(RECORDED_LOCK_RELEASE, caller, (uintptr_t) lock);
}
