/* Times the calls that may block, and records those that did. */
#ifndef INPROC_PROCESS_TIME_WAITS_H
#define INPROC_PROCESS_TIME_WAITS_H

#include "common/base/compiler.h"
#include "inproc/rebind/rebind.h"

enum {
	WANTED_LOCK_BITS = 10
};

/* The locks that threads wait for. Two that share a place cost one of them its holders. */
extern HIDDEN struct wanted_lock {
	const void *lock; /* or NULL */
	uint32_t waiters;
	uint64_t since; /* the first of them came, or the last holder was recorded */
} wanted_locks[1 << WANTED_LOCK_BITS];

void waits_start(uint64_t min_wait);
void waits_stop(void);
bool waits_are_on(void);

void lock_hooks_install(struct dynamic_module *libc);
void blocking_calls_hook(struct dynamic_module *libc);

struct wait {
	uint64_t start; /* 0 if it is not timed */
	long switches;
};

/* All of these leave errno alone. */
struct wait wait_begin(const void *caller);
void wait_end(struct wait wait, const char *call, uintptr_t object, void *caller);

/* The same, with word to whoever holds the lock. Nothing may cancel the call between them. */
struct wait lock_wait_begin(const void *lock, const void *caller);
void lock_wait_end(struct wait wait, const char *call, const void *lock, void *caller);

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
