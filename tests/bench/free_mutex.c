/* SPDX-License-Identifier: MIT */
/* Prints the nanoseconds that it takes to lock and unlock a mutex that nobody else wants. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum {
	ROUNDS = 20,
	PAIRS = 1000000
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double) time.tv_sec * 1e9 + (double) time.tv_nsec;
}

static void *measure(void *unused)
{
	double best = 1e9;

	for (int round = 0; round < ROUNDS; round++) {
		double began = now(), each;

		for (int i = 0; i < PAIRS; i++) {
			pthread_mutex_lock(&mutex);
			pthread_mutex_unlock(&mutex);
		}
		each = (now() - began) / PAIRS;
		best = each < best ? each : best;
	}
	printf("%.1f\n", best);
	return unused;
}

/* With one thread, glibc leaves out the atomic instructions. */
int main(void)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, measure, NULL) || pthread_join(thread, NULL);
}
