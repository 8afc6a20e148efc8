/* SPDX-License-Identifier: MIT */
/*
 * Prints a time in nanoseconds, which its argument chooses:
 *   a number  the 99th percentile of a clean cycle with so many steps and two tracepoints
 *   faults    one minor page fault
 *   signals   a fault that also signals an empty handler, which is the least that a stack costs
 */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "report/loop_events.h"

enum {
	CYCLES = 5000,
	ROUNDS = 40,
	PAGES = 1024,
};

static int64_t times[CYCLES];

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static int compare(const void *left, const void *right)
{
	const int64_t first = *(const int64_t *) left, second = *(const int64_t *) right;

	return (first > second) - (first < second);
}

static int64_t percentile(int count, int percent)
{
	qsort(times, count, sizeof(*times), compare);
	return times[count * percent / 100];
}

/* The work is fixed. A loop that spun until a deadline would absorb the timer's interrupts. */
static int64_t time_cycles(long steps)
{
	for (int turn = 0; turn < CYCLES; turn++) {
		const int64_t start = now();

		lttng_ust_tracepoint(app, loop_start, turn);
		for (uint64_t step = 0, product = 3; step < (uint64_t) steps; step++) {
			product *= product;
			__asm__ volatile("" : "+r"(product));
		}
		lttng_ust_tracepoint(app, loop_end);
		times[turn] = now() - start;
	}
	return percentile(CYCLES, 99);
}

static int64_t time_faults(void)
{
	const size_t page = getpagesize();
	char *fresh = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	madvise(fresh, PAGES * page, MADV_NOHUGEPAGE);
	for (int round = 0; round < ROUNDS; round++) {
		const int64_t start = now();

		for (int i = 0; i < PAGES; i++)
			((volatile char *) fresh)[i * page] = 1;
		times[round] = (now() - start) / PAGES;
		madvise(fresh, PAGES * page, MADV_DONTNEED);
	}
	return percentile(ROUNDS, 50);
}

static void ignore(int number)
{
	(void) number;
}

static void signal_each_fault(void)
{
	struct perf_event_attr wanted = { .size = sizeof(wanted),
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_PAGE_FAULTS_MIN,
					  .sample_period = 1,
					  .exclude_kernel = 1 };
	const int event = syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0);

	signal(SIGIO, ignore);
	if (fcntl(event, F_SETOWN, getpid()) || fcntl(event, F_SETFL, O_ASYNC) ||
	    ioctl(event, PERF_EVENT_IOC_REFRESH, 2 * ROUNDS * PAGES))
		exit(1);
}

int main(int count, char **words)
{
	if (count != 2)
		return 2;
	if (!strcmp(words[1], "signals"))
		signal_each_fault();
	/* Where a real-time priority is allowed, other programs cannot disturb the figure. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 });
	printf("%lld\n",
	       (long long) (atol(words[1]) ? time_cycles(atol(words[1])) : time_faults()));
	return 0;
}
