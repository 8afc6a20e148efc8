/* SPDX-License-Identifier: MIT */
/*
 * stacks LANES DEPTH STACKS FUNCTIONS THREADS
 * Prints a line for each round, with each lane's nanoseconds per event. Each stack is a random
 * chain of functions with different frame sizes, so stacks share no more than their outermost four
 * frames.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lanes.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/compiler.h"

enum {
	MAX_LANES = 10,
	ROUNDS = 30,
	PASSES = 3,
	ROUND_NANOSECONDS = 1000000,
	BATCH = 256,
	/* emit, then measure, run, and libc's two that start a thread. */
	FIXED_FRAMES = 5,
};

extern THREAD_LOCAL void **rival_frame;

static int lane_count, depth, stack_count, function_count, thread_count;
static uint16_t *chains;
static pthread_barrier_t turn;
static double costs[ROUNDS][MAX_LANES][2];

typedef void chain_function(const uint16_t *chain, int lane);
static chain_function *const functions[1 + 640];

static NOINLINE void emit(const uint16_t *chain, int lane)
{
#ifdef KEEPS_FRAME_POINTERS
	rival_frame = __builtin_frame_address(0);
#endif
#define FIRE(number) \
	if (lane == (number)) \
		lttng_ust_tracepoint(bench, lane##number, lane, (long) chain);
	EACH_LANE(FIRE)
	__asm__ volatile("");
}

/* clang-format off */
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define EIGHTY(X, n) TEN(X, n##0) TEN(X, n##1) TEN(X, n##2) TEN(X, n##3) \
	TEN(X, n##4) TEN(X, n##5) TEN(X, n##6) TEN(X, n##7)
#define EACH_FUNCTION(X) EIGHTY(X, 1) EIGHTY(X, 2) EIGHTY(X, 3) EIGHTY(X, 4) \
	EIGHTY(X, 5) EIGHTY(X, 6) EIGHTY(X, 7) EIGHTY(X, 8)
/* clang-format on */

#define DEFINE_FUNCTION(number) \
	static NOINLINE void function##number(const uint16_t *chain, int lane) \
	{ \
		char locals[8 + (number) % 7 * 16]; \
\
		functions[*chain](chain + 1, lane); \
		__asm__ volatile("" : : "r"(locals), "r"(number) : "memory"); \
	}
#define LIST_FUNCTION(number) function##number,

EACH_FUNCTION(DEFINE_FUNCTION)
static chain_function *const functions[] = { emit, EACH_FUNCTION(LIST_FUNCTION) };

static uint32_t next_random(uint64_t *state)
{
	*state = *state * 6364136223846793005u + 1442695040888963407u;
	return *state >> 33;
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * 1e9 + time.tv_nsec;
}

static NOINLINE double measure(int lane, uint64_t *random)
{
	double start = now(), elapsed;
	long events = 0;

	do {
		for (int i = 0; i < BATCH; i++, events++) {
			const uint16_t *chain =
				chains + ((uint64_t) next_random(random) * stack_count >> 31) *
						 (size_t) depth;

			functions[*chain](chain + 1, lane);
		}
		elapsed = now() - start;
	} while (elapsed < ROUND_NANOSECONDS || events < stack_count);
	return elapsed / events;
}

static void *run(void *thread)
{
	uint64_t random = (uintptr_t) thread;

	for (int round = 0; round < ROUNDS; round++) {
		for (int lane = 0; lane < lane_count; lane++) {
			pthread_barrier_wait(&turn);
			/*
			 * The other lanes have emptied the processor's caches, so only the last
			 * pass counts. From a second call site, its stacks would be other stacks.
			 */
			for (volatile int pass = 0; pass < PASSES; pass++)
				costs[round][lane][(uintptr_t) thread] = measure(lane, &random);
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	int *const settings[] = { &lane_count, &depth, &stack_count, &function_count,
				  &thread_count };
	pthread_t threads[2];
	uint64_t random = 1;

	for (int i = 1; i < argc && i <= (int) ARRAY_SIZE(settings); i++)
		*settings[i - 1] = atoi(argv[i]);
	chains = calloc((size_t) stack_count * depth, sizeof(*chains));
	for (int stack = 0; stack < stack_count; stack++) {
		for (int i = 0; i < depth - FIXED_FRAMES; i++)
			chains[stack * depth + i] = 1 + next_random(&random) % function_count;
	}
	pthread_barrier_init(&turn, NULL, thread_count);
	for (intptr_t i = 0; i < thread_count; i++)
		pthread_create(&threads[i], NULL, run, (void *) i);
	for (int i = 0; i < thread_count; i++)
		pthread_join(threads[i], NULL);
	for (int round = 0; round < ROUNDS; round++) {
		for (int lane = 0; lane < lane_count; lane++)
			printf("%.1f ",
			       (costs[round][lane][0] + costs[round][lane][1]) / thread_count);
		putchar('\n');
	}
	return 0;
}
