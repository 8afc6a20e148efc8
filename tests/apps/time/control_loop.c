/* Computes, allocates and sleeps by turns, under SCHED_FIFO. It aborts if a sleep is interrupted.
 */
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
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

APART static void await_next_cycle(void)
{
	CHECK(!clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){ 0, SLEEP_NANOSECONDS },
			       NULL));
}

int main(void)
{
	long long start;

	CHECK(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 80 }));
	CHECK(!mlockall(MCL_CURRENT | MCL_FUTURE));
	start = thread_time();
	for (int i = 0; i < CYCLES; i++) {
		compute();
		await_next_cycle();
	}
	CHECK(sched_getscheduler(0) == SCHED_FIFO);
	printf("%lld\n", thread_time() - start);
	return 0;
}
