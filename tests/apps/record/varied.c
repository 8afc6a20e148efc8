/*
 * A seeded mix of every heap call, between tracepoints. With "relay", threads take turns, and each
 * frees what the one before it allocated. With "signals", a timer's handler maps its own blocks.
 */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mark.h"

enum {
	SLOTS = 64,
	THREADS = 3,
	TURNS = 100
};

static void *volatile slots[SLOTS];
static unsigned seed = 1;
static sem_t turns[THREADS], finished;
static volatile sig_atomic_t handled;

static unsigned draw(unsigned below)
{
	return (unsigned) rand_r(&seed) % below;
}

static void call_allocator(void)
{
	void *volatile *slot = &slots[draw(SLOTS)];
	size_t size = draw(50) ? 1 + draw(300) : 1 + draw(1 << 20);
	unsigned way = draw(7);
	void *block = NULL;

	if (way)
		free(*slot);
	if (way == 0)
		block = realloc(*slot, size);
	else if (way == 1)
		block = calloc(3, size);
	else if (way == 2)
		block = memalign(64, size);
	else if (way == 3)
		block = aligned_alloc(32, 32 * size);
	else if (way > 4 || posix_memalign(&block, 8 + draw(2), size))
		block = malloc(size);
	*slot = block;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) static void descend(unsigned depth)
{
	if (depth)
		descend(depth - 1);
	else
		call_allocator();
	if (!draw(40))
		MARK("mark", depth);
}

static void mix(int count)
{
	while (count--)
		descend(draw(20) ? draw(6) : draw(200));
}

static void *relay(void *turn)
{
	sem_t *own = turn;

	for (int i = 0; i < TURNS; i++) {
		sem_wait(own);
		mix(5);
		sem_post(&turns[(own - turns + 1) % THREADS]);
	}
	sem_post(&finished);
	return NULL;
}

static void run_threads(void)
{
	pthread_t threads[THREADS];

	sem_init(&finished, 0, 0);
	for (int i = 0; i < THREADS; i++) {
		sem_init(&turns[i], 0, 0);
		pthread_create(&threads[i], NULL, relay, &turns[i]);
	}
	sem_post(turns);
	/* A join is an event too, and must not race with the last turns. */
	for (int i = 0; i < THREADS; i++)
		sem_wait(&finished);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

/* glibc refuses this size before it touches its heap, so the call is safe here. */
static void on_signal(int number)
{
	static volatile size_t too_large = (size_t) -1 / 2 + 1;

	(void) number;
	handled +=
		!malloc(too_large); /* NOLINT(bugprone-signal-handler,clang-analyzer-unix.Malloc) */
}

static void run_with_signals(void)
{
	signal(SIGALRM, on_signal);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 50 }, { 0, 50 } }, NULL);
	for (int i = 0; i < 300000; i++) {
		slots[0] = malloc(77);
		free(slots[0]);
	}
	signal(SIGALRM, SIG_IGN);
	slots[0] = NULL;
	printf("%d\n", (int) handled);
}

int main(int count, char **arguments)
{
	for (int i = 1; i < count; i++) {
		if (!strcmp(arguments[i], "mix"))
			mix(1800);
		else if (!strcmp(arguments[i], "relay"))
			run_threads();
		else if (!strcmp(arguments[i], "signals"))
			run_with_signals();
		else if (!strcmp(arguments[i], "fork") && fork())
			wait(NULL);
		else if (strchr(arguments[i], '/')) {
			void *plugin = dlopen(arguments[i], RTLD_NOW);

			((void (*)(void)) dlsym(plugin, "plugin_leak"))();
			dlclose(plugin);
		}
	}
	return 0;
}
