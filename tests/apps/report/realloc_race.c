/* Threads on one arena grow and free blocks, and leak nothing. */
#include <malloc.h>
#include <pthread.h>

#include "common.h"

enum {
	THREADS = 8,
	ROUNDS = 10000
};

static void *churn(void *unused)
{
	for (int i = 0; i < ROUNDS; i++) {
		/* Too large for the per-thread cache, so that another thread gets the address. */
		void *block = used(malloc(1100));

		block = used(realloc(block, 2200));
		free(used(realloc(block, 4400)));
	}
	return unused;
}

int main(void)
{
	pthread_t threads[THREADS];

	mallopt(M_ARENA_MAX, 1);
	for (int i = 0; i < THREADS; i++)
		CHECK(!pthread_create(&threads[i], NULL, churn, NULL));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
