/* Computes, allocates and sleeps by turns, under SCHED_FIFO. It aborts if a sleep is interrupted.
 */
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

#include "report/common.h"

enum {
	CYCLES = 500,
	WORK_NANOSECONDS = 1500000,
	SLEEP_NANOSECONDS = 2000000,
};

static long long thread_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

APART static void compute(void)
{
	for (long long end = thread_time() + WORK_NANOSECONDS; thread_time() < end;) {
		for (int i = 0; i < 20000; i++)
			STAY();
	}
	free(used(malloc(3001)));
	STAY();
}

static long voluntary_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

/* Returns whether it slept. An emulated CPU can be held up for so long that it need not. */
APART static int await_next_cycle(void)
{
	const long before = voluntary_switches();

	CHECK(!clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){ 0, SLEEP_NANOSECONDS },
			       NULL));
	return voluntary_switches() != before;
}

int main(void)
{
	long long start;
	int sleeps = 0;

	CHECK(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 80 }));
	CHECK(!mlockall(MCL_CURRENT | MCL_FUTURE));
	start = thread_time();
	for (int i = 0; i < CYCLES; i++) {
		compute();
		sleeps += await_next_cycle();
	}
	CHECK(sched_getscheduler(0) == SCHED_FIFO);
	printf("%lld %d\n", thread_time() - start, sleeps);
	return 0;
}
