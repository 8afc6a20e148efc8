/* SPDX-License-Identifier: MIT */
/* Has whoever releases a lock record its stack, if another thread has long been waiting for it. */
#ifndef RECORDER_HOOKS_TIME_WAITS_LOCK_HOLDERS_H
#define RECORDER_HOOKS_TIME_WAITS_LOCK_HOLDERS_H

#include "recorder/hooks/time/waits/waits.h"

enum {
	WANTED_LOCK_BITS = 10
};

/* The locks that threads wait for. Two that share a place cost one of them its holders. */
extern HIDDEN struct wanted_lock {
	const void *lock; /* or NULL */
	uint32_t waiters;
	uint64_t since; /* the first of them came, or the last holder was recorded */
} wanted_locks[1 << WANTED_LOCK_BITS];

void lock_hooks_install(struct dynamic_module *libc);

/* For a forked child, in which nobody waits. */
void lock_holders_forget_parent(void);

/* As wait_begin and wait_end, with word to the holder. Nothing may cancel the call between them. */
struct wait lock_wait_begin(const char *call, const void *lock, void *caller);
void lock_wait_end(const struct wait *wait);

void lock_release_wanted(const void *lock, void *caller);

static ALWAYS_INLINE struct wanted_lock *wanted_lock_place(const void *lock)
{
	return &wanted_locks[(uint32_t) ((uintptr_t) lock >> 2) * 0x9e3779b1U >>
			     (32 - WANTED_LOCK_BITS)];
}

/* Call it just before the lock is let go. */
static ALWAYS_INLINE void lock_release(const void *lock, void *caller)
{
	if (unlikely(load_relaxed(&wanted_lock_place(lock)->lock) == lock))
		lock_release_wanted(lock, caller);
}

#endif
