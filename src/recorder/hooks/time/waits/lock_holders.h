/* SPDX-License-Identifier: MIT */
/*
 * Finds out who held a contended lock. A thread that waits for a lock enters it in a table. A
 * thread that releases a lock checks the table, and emits its own stack if the wait has been long.
 */
#ifndef RECORDER_HOOKS_TIME_WAITS_LOCK_HOLDERS_H
#define RECORDER_HOOKS_TIME_WAITS_LOCK_HOLDERS_H

#include "recorder/hooks/time/waits/waits.h"

enum {
	WANTED_LOCK_BITS = 10
};

/*
 * A hash table of the locks that threads wait for. After a collision, one lock's holders are
 * missed.
 */
extern HIDDEN struct wanted_lock {
	const void *lock; /* or NULL */
	uint32_t waiters;
	uint64_t since; /* when the first waiter came, or a holder was last recorded */
} wanted_locks[1 << WANTED_LOCK_BITS];

void lock_hooks_install(struct dynamic_module *libc);

/* Clears the table in a forked child, where no thread is waiting. */
void lock_holders_forget_parent(void);

/*
 * Like wait_begin and wait_end, but they also enter the lock in the table. The call between them
 * must not be a cancellation point.
 */
struct wait lock_wait_begin(const char *call, const void *lock, void *caller);
void lock_wait_end(const struct wait *wait);

void lock_release_wanted(const void *lock, void *caller);

static ALWAYS_INLINE struct wanted_lock *wanted_lock_place(const void *lock)
{
	return &wanted_locks[(uint32_t) ((uintptr_t) lock >> 2) * 0x9e3779b1U >>
			     (32 - WANTED_LOCK_BITS)];
}

/* Call this just before the lock is released. */
static ALWAYS_INLINE void lock_release(const void *lock, void *caller)
{
	if (unlikely(load_relaxed(&wanted_lock_place(lock)->lock) == lock))
		lock_release_wanted(lock, caller);
}

#endif
