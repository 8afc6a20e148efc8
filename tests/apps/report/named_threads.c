/* Three threads allocate, and are named in three ways: one of them only afterwards. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <threads.h>

#include "common.h"

static pthread_barrier_t barrier;

static void *names_itself(void *unused)
{
	CHECK(!pthread_setname_np(pthread_self(), "worker-1"));
	free(used(malloc(100)));
	return unused;
}

static int uses_prctl(void *unused)
{
	CHECK(!prctl(PR_SET_NAME, "worker-2 has a long name"));
	free(used(malloc(20)));
	return unused != NULL;
}

static void *is_named_later(void *unused)
{
	free(used(malloc(3)));
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	return unused;
}

static void *unmaps_its_handle(void *handle)
{
	CHECK(!pthread_detach(pthread_self()) && !munmap(handle, sizeof(pthread_t)));
	return NULL;
}

int main(void)
{
	pthread_t first, third;
	thrd_t second;

	pthread_barrier_init(&barrier, NULL, 2);
	CHECK(!pthread_create(&first, NULL, names_itself, NULL));
	CHECK(thrd_create(&second, uses_prctl, NULL) == thrd_success);
	CHECK(!pthread_create(&third, NULL, is_named_later, NULL));
	pthread_barrier_wait(&barrier);
	CHECK(!pthread_setname_np(third, "late"));
	pthread_barrier_wait(&barrier);
	CHECK(!pthread_join(first, NULL) && !thrd_join(second, NULL) && !pthread_join(third, NULL));
	for (int i = 0; i < 200; i++) {
		pthread_t *handle = mmap(NULL, sizeof(*handle), PROT_READ | PROT_WRITE,
					 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		CHECK(!pthread_create(handle, NULL, unmaps_its_handle, handle));
	}
	/* The process ends with its last thread. */
	pthread_exit(NULL);
}
