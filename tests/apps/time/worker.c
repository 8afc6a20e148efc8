/* For each byte that it is sent, its two threads and a new one use 100 ms of CPU time each. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "report/common.h"

static sem_t begun, done;

APART static void *work(void *unused)
{
	for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
		for (int i = 0; i < 50000; i++)
			STAY();
	}
	return unused;
}

APART static void *old_thread(void *unused)
{
	while (!sem_wait(&begun)) {
		work(NULL);
		sem_post(&done);
	}
	abort();
	return unused;
}

APART static void *new_thread(void *unused)
{
	work(NULL);
	STAY();
	return unused;
}

int main(void)
{
	pthread_t thread;

	CHECK(!sem_init(&begun, 0, 0) && !sem_init(&done, 0, 0));
	CHECK(!pthread_create(&thread, NULL, old_thread, NULL));
	printf("ready %d\n", getpid());
	while (!fflush(stdout) && getchar() != EOF) {
		work(NULL);
		CHECK(!sem_post(&begun) && !sem_wait(&done));
		CHECK(!pthread_create(&thread, NULL, new_thread, NULL) &&
		      !pthread_join(thread, NULL));
		puts("done");
	}
	return 0;
}
