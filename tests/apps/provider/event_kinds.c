/* Fires each kind of event from a function of its own. */
#include <lttng/tracef.h>
#include <lttng/tracelog.h>
#include <malloc.h>

#include "common.h"
#include "mark.h"

FRAME static void use_tracepoint(void)
{
	MARK("plain", 0);
}

FRAME static void use_tracef(void)
{
	lttng_ust_tracef("%d", 1);
	STAY();
}

FRAME static void use_tracelog(void)
{
	lttng_ust_tracelog(LTTNG_UST_TRACEPOINT_LOGLEVEL_INFO, "%d", 1);
	STAY();
}

FRAME static void release(void *block)
{
	USE(block);
	free(block);
	STAY();
}

FRAME static void use_heap(void)
{
	void *block = malloc(10);

	USE(block);
	release(realloc(block, 1000));
	release(calloc(2, 10));
	release(memalign(64, 10));
	REQUIRE(posix_memalign(&block, 64, 10) == 0);
	release(block);
	STAY();
}

FRAME static void use_mutex(void)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&mutex);
	REQUIRE(pthread_mutex_trylock(&mutex) == EBUSY);
	pthread_mutex_unlock(&mutex);
	STAY();
}

FRAME static void use_each(void)
{
	use_tracepoint();
	use_tracef();
	use_tracelog();
	use_heap();
	use_mutex();
	STAY();
}

int main(void)
{
	use_each();
	return 0;
}
