/* A timer that interrupts the calling thread again and again, at uneven intervals. */
#ifndef TESTS_STORM_H
#define TESTS_STORM_H

#include <time.h>

#include "provider/common.h"

static __thread timer_t storm_timer;
static __thread volatile sig_atomic_t storm_is_on;
static __thread unsigned storm_seed, storm_mean_us;

/* A handler calls this last. A periodic timer could starve the thread on a slow machine. */
static inline void storm_continue(void)
{
	struct itimerspec next;

	memset(&next, 0, sizeof(next));
	next.it_value.tv_nsec = 1000 + next_random(&storm_seed) * 61L % (2000L * storm_mean_us);
	if (storm_is_on)
		timer_settime(storm_timer, 0, &next, NULL);
}

/* The signal is SIGPROF. */
static inline void storm_start(unsigned mean_us)
{
	struct sigevent event;

	memset(&event, 0, sizeof(event));
	event.sigev_notify = SIGEV_THREAD_ID;
	event.sigev_signo = SIGPROF;
	event._sigev_un._tid = gettid();
	REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &storm_timer) == 0);
	storm_mean_us = mean_us;
	storm_is_on = true;
	storm_continue();
}

static inline void storm_stop(void)
{
	storm_is_on = false;
	timer_delete(storm_timer);
}

#endif
