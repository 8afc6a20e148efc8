/* Known sleeps in known functions, one of them while another thread wants the lock. */
#include <pthread.h>
#include <setjmp.h>
#include <unistd.h>

#include "common.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static jmp_buf way_out;

APART static void *contender(void *unused)
{
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
	return unused;
}

APART static void inner(void)
{
	usleep(20000);
}

APART static void outer(void)
{
	inner();
	usleep(10000);
	inner();
}

APART static void recurse(int levels)
{
	if (levels)
		recurse(levels - 1);
}

APART static void jumps_out(void)
{
	longjmp(way_out, 1);
}

APART static void catches_jump(void)
{
	if (!setjmp(way_out))
		jumps_out();
}

int main(void)
{
	pthread_t thread;

	catches_jump();
	recurse(4);
	pthread_mutex_lock(&lock);
	CHECK(!pthread_create(&thread, NULL, contender, NULL));
	/* glibc sets the word to 2 once a thread waits. */
	while (__atomic_load_n(&lock.__data.__lock, __ATOMIC_RELAXED) != 2)
		usleep(100);
	outer();
	pthread_mutex_unlock(&lock);
	return pthread_join(thread, NULL);
}
