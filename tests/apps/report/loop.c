/* Three turns of a loop between two tracepoints. Another thread allocates during each. */
#include <pthread.h>
#include <unistd.h>

#include "common.h"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "report/loop_events.h"

enum {
	TURNS = 3
};

static pthread_barrier_t barrier;

APART static void in_loop(void)
{
	free(used(malloc(100)));
	STAY();
}

APART static void between_turns(void)
{
	free(used(malloc(20)));
	STAY();
}

APART static void *bystander(void *unused)
{
	for (int turn = 0; turn < TURNS; turn++) {
		pthread_barrier_wait(&barrier);
		free(used(malloc(3)));
		/* Otherwise the loop could come second to every barrier, and never wait. */
		usleep(3000);
		pthread_barrier_wait(&barrier);
	}
	return unused;
}

int main(void)
{
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, 2);
	CHECK(!pthread_create(&thread, NULL, bystander, NULL));
	for (volatile int turn = 0; turn < TURNS; turn++) {
		lttng_ust_tracepoint(app, loop_start, turn);
		pthread_barrier_wait(&barrier);
		pthread_barrier_wait(&barrier);
		in_loop();
		lttng_ust_tracepoint(app, loop_end);
		between_turns();
	}
	pthread_join(thread, NULL);
	lttng_ust_tracepoint(app, values, "a \"b\"\n\033[31m\xff", ((short[]){ 1, -2 }));
	return 0;
}
