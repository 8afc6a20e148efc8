/* SPDX-License-Identifier: MIT */
/*
 * Hooks on the calls that take and release locks. Most try the lock first, so that taking a free
 * lock costs no clock reading.
 */
#include <errno.h>
#include <pthread.h>
#include <threads.h>

#include "recorder/hooks/time/time64.h"
#include "recorder/hooks/time/waits/lock_holders.h"

#define TIMED(symbol, function, lock, arguments, caller) \
	({ \
		const struct wait wait = lock_wait_begin(#function, lock, caller); \
		int outcome = real_##symbol arguments; \
\
		lock_wait_end(&wait); \
		outcome; \
	})

#define TAKES_AFTER_TRY(symbol, function, try, busy, parameters, arguments) \
	HOOKED_AS(symbol, function); \
	static int hook_##symbol parameters \
	{ \
		void *caller = CALLER(); \
		int result = real_##try(lock); \
\
		return likely(result != (busy)) \
			       ? result \
			       : TIMED(symbol, function, lock, arguments, caller); \
	}

/*
 * These functions validate their other arguments even if the lock is free, so we cannot try first.
 */
#define TAKES(symbol, function, parameters, arguments) \
	HOOKED_AS(symbol, function); \
	static int hook_##symbol parameters \
	{ \
		void *caller = CALLER(); \
\
		return TIMED(symbol, function, lock, arguments, caller); \
	}

#define RELEASES(function, type) \
	HOOKED(function); \
	static int hook_##function(__typeof__(type) *lock) \
	{ \
		lock_release(lock, CALLER()); \
		return real_##function(lock); \
	}

#define AWAITS_CONDITION(symbol, function, parameters, arguments) \
	HOOKED_AS(symbol, function); \
	static int hook_##symbol parameters \
	{ \
		void *caller = CALLER(); \
\
		lock_release(lock, caller); \
		return WAITING(#function, condition, caller, real_##symbol arguments); \
	}

typedef const struct timespec *deadline;

/*
 * These point into libc itself, or a preloaded wrapper would see calls that the program never made.
 */
HOOKED(pthread_mutex_trylock);
HOOKED(pthread_rwlock_tryrdlock);
HOOKED(pthread_rwlock_trywrlock);
HOOKED(mtx_trylock);

/* clang-format off */
TAKES_AFTER_TRY(pthread_mutex_lock, pthread_mutex_lock, pthread_mutex_trylock, EBUSY,
	(pthread_mutex_t *lock), (lock))
WITH_TIME64(TAKES_AFTER_TRY, __pthread_mutex_timedlock64, pthread_mutex_timedlock,
	pthread_mutex_trylock, EBUSY, (pthread_mutex_t *lock, deadline until), (lock, until))
TAKES_AFTER_TRY(pthread_rwlock_rdlock, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, EBUSY,
	(pthread_rwlock_t *lock), (lock))
TAKES_AFTER_TRY(pthread_rwlock_wrlock, pthread_rwlock_wrlock, pthread_rwlock_trywrlock, EBUSY,
	(pthread_rwlock_t *lock), (lock))
TAKES_AFTER_TRY(mtx_lock, mtx_lock, mtx_trylock, thrd_busy, (mtx_t *lock), (lock))
WITH_TIME64(TAKES_AFTER_TRY, __mtx_timedlock64, mtx_timedlock, mtx_trylock, thrd_busy,
	(mtx_t *lock, deadline until), (lock, until))
WITH_TIME64(TAKES, __pthread_mutex_clocklock64, pthread_mutex_clocklock,
	(pthread_mutex_t *lock, clockid_t clock, deadline until), (lock, clock, until))
WITH_TIME64(TAKES, __pthread_rwlock_timedrdlock64, pthread_rwlock_timedrdlock,
	(pthread_rwlock_t *lock, deadline until), (lock, until))
WITH_TIME64(TAKES, __pthread_rwlock_timedwrlock64, pthread_rwlock_timedwrlock,
	(pthread_rwlock_t *lock, deadline until), (lock, until))
WITH_TIME64(TAKES, __pthread_rwlock_clockrdlock64, pthread_rwlock_clockrdlock,
	(pthread_rwlock_t *lock, clockid_t clock, deadline until), (lock, clock, until))
WITH_TIME64(TAKES, __pthread_rwlock_clockwrlock64, pthread_rwlock_clockwrlock,
	(pthread_rwlock_t *lock, clockid_t clock, deadline until), (lock, clock, until))
RELEASES(pthread_mutex_unlock, pthread_mutex_t)
RELEASES(pthread_rwlock_unlock, pthread_rwlock_t)
RELEASES(mtx_unlock, mtx_t)
AWAITS_CONDITION(pthread_cond_wait, pthread_cond_wait,
	(pthread_cond_t *condition, pthread_mutex_t *lock), (condition, lock))
WITH_TIME64(AWAITS_CONDITION, __pthread_cond_timedwait64, pthread_cond_timedwait,
	(pthread_cond_t *condition, pthread_mutex_t *lock, deadline until), (condition, lock, until))
WITH_TIME64(AWAITS_CONDITION, __pthread_cond_clockwait64, pthread_cond_clockwait,
	(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock, deadline until),
	(condition, lock, clock, until))
AWAITS_CONDITION(cnd_wait, cnd_wait, (cnd_t *condition, mtx_t *lock), (condition, lock))
WITH_TIME64(AWAITS_CONDITION, __cnd_timedwait64, cnd_timedwait,
	(cnd_t *condition, mtx_t *lock, deadline until), (condition, lock, until))
/* clang-format on */

#define FIND(function) (real_##function = rebind_find_in_libc(#function))

void lock_hooks_install(struct dynamic_module *libc)
{
	static const struct hook hooks[] = {
		HOOK(pthread_mutex_lock),
		HOOK_WITH_TIME64(__pthread_mutex_timedlock64, pthread_mutex_timedlock),
		HOOK_WITH_TIME64(__pthread_mutex_clocklock64, pthread_mutex_clocklock),
		HOOK(pthread_mutex_unlock),
		HOOK(pthread_rwlock_rdlock),
		HOOK(pthread_rwlock_wrlock),
		HOOK_WITH_TIME64(__pthread_rwlock_timedrdlock64, pthread_rwlock_timedrdlock),
		HOOK_WITH_TIME64(__pthread_rwlock_timedwrlock64, pthread_rwlock_timedwrlock),
		HOOK_WITH_TIME64(__pthread_rwlock_clockrdlock64, pthread_rwlock_clockrdlock),
		HOOK_WITH_TIME64(__pthread_rwlock_clockwrlock64, pthread_rwlock_clockwrlock),
		HOOK(pthread_rwlock_unlock),
		HOOK(pthread_cond_wait),
		HOOK_WITH_TIME64(__pthread_cond_timedwait64, pthread_cond_timedwait),
		HOOK_WITH_TIME64(__pthread_cond_clockwait64, pthread_cond_clockwait),
		HOOK(mtx_lock),
		HOOK_WITH_TIME64(__mtx_timedlock64, mtx_timedlock),
		HOOK(mtx_unlock),
		HOOK(cnd_wait),
		HOOK_WITH_TIME64(__cnd_timedwait64, cnd_timedwait),
		{ 0 },
	};

	if (FIND(pthread_mutex_trylock) && FIND(pthread_rwlock_tryrdlock) &&
	    FIND(pthread_rwlock_trywrlock) && FIND(mtx_trylock))
		rebind_definitions(libc, hooks);
}
