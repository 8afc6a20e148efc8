/*
 * Usage: inside_malloc [PROVIDER]
 *
 * Each thread's first event comes from a signal inside malloc, which is fatal to enter again. A
 * provider given here is loaded after 40 keys exist: setting any later key makes glibc allocate.
 */
#include <dlfcn.h>

#include "mark.h"
#include "provider/common.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

static __thread bool interrupt_next, interrupted;

static void enter_allocator(void)
{
	if (interrupted)
		abort();
	if (!interrupt_next)
		return;
	interrupt_next = false;
	interrupted = true;
	raise(SIGUSR1);
	interrupted = false;
}

FRAME void *malloc(size_t size)
{
	enter_allocator();
	return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	enter_allocator();
	return __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
	enter_allocator();
	return __libc_realloc(block, size);
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	MARK("first", 0);
}

FRAME static void *allocate(void *unused)
{
	void *block;

	interrupt_next = true;
	STAY();
	block = malloc(1);
	USE(block);
	free(block);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_key_t key;

	for (int i = 0; argc > 1 && i < 40; i++)
		pthread_key_create(&key, NULL);
	REQUIRE(argc == 1 || dlopen(argv[1], RTLD_NOW));
	handle_signal(SIGUSR1, on_signal, 0);
	for (int i = 0; i < 50; i++)
		join(start_thread(allocate, NULL));
	allocate(NULL);
	return 0;
}
