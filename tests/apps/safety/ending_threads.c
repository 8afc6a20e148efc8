/*
 * Usage: ending_threads THREADS [PROVIDER]
 *
 * Ends threads by return, pthread_exit and cancellation. Each frees memory in every round of key
 * destructors. Prints its resident KiB, less LTTng's table of threads, and its virtual KiB after a
 * third of them, and at the end. A provider given here is loaded after 40 keys exist.
 */
#include <dlfcn.h>
#include <limits.h>
#include <sys/syscall.h>

#include "provider/common.h"

enum {
	RETURN,
	EXIT,
	CANCEL,
	WAYS,
	AT_ONCE = 6
};

static pthread_key_t key;
static __thread int destructor_rounds;

static size_t lttng_table_size;

/*
 * lttng-ust never frees the entry of a thread that traces after its last destructor. Its table
 * doubles in place or else gains a whole new part, so the address layout decides how large it gets.
 */
void *mremap(void *address, size_t old_size, size_t new_size, int flags, ...)
{
	void *moved = (void *) syscall(SYS_mremap, address, old_size, new_size, flags);

	lttng_table_size += moved == MAP_FAILED ? new_size : new_size - old_size;
	return moved;
}

FRAME static void free_late(void *block)
{
	free(block);
	if (++destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS)
		pthread_setspecific(key, malloc(16));
	STAY();
}

FRAME static void *live(void *way)
{
	/* LTTng's wake-up of its consumer is a cancellation point, in the middle of an event. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	pthread_setspecific(key, malloc(16));
	strerror(-1); /* libc frees this text after the last destructor */
	if ((uintptr_t) way == EXIT)
		pthread_exit(NULL);
	pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
	while ((uintptr_t) way == CANCEL)
		pause();
	return NULL;
}

/* Stacks of varying size are not reused, so each thread's TLS is at a new address. */
static void run_batch(unsigned *seed)
{
	pthread_t threads[AT_ONCE];
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	for (uintptr_t i = 0; i < AT_ONCE; i++) {
		pthread_attr_setstacksize(&attributes, (256 + next_random(seed) % 64 * 4) * KIB);
		REQUIRE(pthread_create(&threads[i], &attributes, live, (void *) (i % WAYS)) == 0);
		if (i % WAYS == CANCEL)
			pthread_cancel(threads[i]);
	}
	for (int i = 0; i < AT_ONCE; i++)
		join(threads[i]);
}

static void print_memory(void)
{
	printf("%ld %ld\n", resident_kib() - (long) (lttng_table_size / KIB),
	       proc_figure("/proc/self/status", "VmData:"));
}

int main(int argc, char **argv)
{
	int batches = atoi(argv[1]) / AT_ONCE;
	unsigned seed = 0;

	for (int i = 0; argc > 2 && i < 40; i++)
		pthread_key_create(&key, NULL);
	REQUIRE(argc == 2 || dlopen(argv[2], RTLD_NOW));
	pthread_key_create(&key, free_late);
	for (int batch = 0; batch < batches; batch++) {
		if (batch == batches / 3)
			print_memory();
		run_batch(&seed);
	}
	print_memory();
	return 0;
}
