/* Maps 4 MiB itself. With an argument, it then has libc map a stack and an arena for four threads.
 */
#include <pthread.h>
#include <sys/mman.h>

#include "common.h"

enum {
	THREADS = 4
};

static pthread_barrier_t barrier;

static void *allocate(void *unused)
{
	free(used(malloc(100)));
	pthread_barrier_wait(&barrier);
	return unused;
}

APART static void map_own(void)
{
	CHECK(mmap(NULL, 4 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
}

int main(int count, char **words)
{
	pthread_t threads[THREADS];

	(void) words;
	map_own();
	pthread_barrier_init(&barrier, NULL, THREADS);
	for (int i = 0; count > 1 && i < THREADS; i++)
		CHECK(!pthread_create(&threads[i], NULL, allocate, NULL));
	for (int i = 0; count > 1 && i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
