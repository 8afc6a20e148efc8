/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/waits/lock_holders.h"

#include "common/system/ticks.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"

struct wanted_lock wanted_locks[1 << WANTED_LOCK_BITS];

void lock_holders_forget_parent(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(wanted_locks); i++) {
		if (wanted_locks[i].waiters)
			wanted_locks[i] = (struct wanted_lock){ 0 };
	}
}

struct wait lock_wait_begin(const char *call, const void *lock, void *caller)
{
	struct wanted_lock *place = wanted_lock_place(lock);
	const struct wait wait = wait_begin(call, (uintptr_t) lock, caller);

	if (!wait.start || !wait.caller)
		return wait;
	if (!__atomic_fetch_add(&place->waiters, 1, __ATOMIC_SEQ_CST))
		store_relaxed(&place->since, wait.start);
	__atomic_store_n(&place->lock, lock, __ATOMIC_SEQ_CST);
	return wait;
}

void lock_wait_end(const struct wait *wait)
{
	const void *lock = (const void *) wait->object;
	struct wanted_lock *place = wanted_lock_place(lock);

	/*
	 * A new waiter may arrive between the decrement and the store, so the count is checked
	 * again.
	 */
	if (wait->start && wait->caller &&
	    !__atomic_sub_fetch(&place->waiters, 1, __ATOMIC_SEQ_CST)) {
		__atomic_store_n(&place->lock, NULL, __ATOMIC_SEQ_CST);
		if (__atomic_load_n(&place->waiters, __ATOMIC_SEQ_CST))
			store_relaxed(&place->lock, lock);
	}
	wait_end(wait);
}

/*
 * A waiter takes time to wake up, so half of the threshold is enough to record the holder. The same
 * test limits the rate of these events.
 */
void lock_release_wanted(const void *lock, void *caller)
{
	struct wanted_lock *place = wanted_lock_place(lock);
	uint64_t now;

	if (!waits_are_on() || is_tracer_code(caller))
		return;
	now = monotonic_nanoseconds();
	if ((int64_t) (now - load_relaxed(&place->since)) < (int64_t) waits_threshold() / 2)
		return;
	store_relaxed(&place->since, now);
	OUTPUT_NUMBERS(RECORDED_LOCK_RELEASE, caller, (uintptr_t) lock);
}
