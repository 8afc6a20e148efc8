/* Does each thing that its arguments name. Every block that it leaks has a size of its own. */
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mark.h"
#include "record/older_glibc.h"

#define OWN_FRAME __attribute__((noinline))

static __thread void *volatile kept;
static long amount;

OWN_FRAME static void leak(void)
{
	kept = malloc(amount);
}

OWN_FRAME static void mark(void)
{
	MARK("mark", amount);
	kept = NULL;
}

static void marks(void)
{
	for (long i = 0; i < amount; i++)
		mark();
}

OWN_FRAME static void churn(void)
{
	for (long i = 0; i < amount; i++) {
		kept = malloc(29);
		free(kept);
	}
}

/* Its sizes do not compress: each turn takes two bytes or more of a packed trace. */
OWN_FRAME static void scatter(void)
{
	for (long i = 0; i < amount; i++) {
		kept = malloc(4096 + random() % 65536);
		free(kept);
	}
}

OWN_FRAME static void aligned(void)
{
	kept = aligned_alloc(64, 7040);
	kept = valloc(7001);
	free(kept);
	kept = memalign(128, 7002);
}

OWN_FRAME static void whole_pages(void)
{
	kept = pvalloc(3 * getpagesize() - 1);
}

OWN_FRAME static void map(void)
{
	kept = mmap(NULL, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	kept = mremap(kept, 1 << 20, 3 << 20, MREMAP_MAYMOVE);
	munmap(kept, 3 << 20);
	kept = NULL;
}

OWN_FRAME static void lock(void)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&mutex);
	pthread_mutex_unlock(&mutex);
	kept = NULL;
}

static void *everything(void *unused)
{
	churn();
	map();
	lock();
	return unused;
}

static void threads(void)
{
	pthread_t started[4];

	for (int i = 0; i < 4; i++)
		pthread_create(&started[i], NULL, everything, NULL);
	for (int i = 0; i < 4; i++)
		pthread_join(started[i], NULL);
}

static void *churn_for_ever(void *unused)
{
	for (;;)
		churn();
	return unused;
}

static void background_threads(void)
{
	pthread_t thread;

	for (int i = 0; i < 3; i++)
		pthread_create(&thread, NULL, churn_for_ever, NULL);
	usleep(20000);
}

static void close_each(void)
{
	for (int descriptor = 3; descriptor < 1024; descriptor++)
		close(descriptor);
}

static void close_all(void)
{
	closefrom(3);
}

static void become_daemon(void)
{
	if (daemon(0, 1))
		exit(99);
}

static void split(void)
{
	if (fork())
		exit(0);
}

static void say_ready(void)
{
	printf("ready %d\n", (int) getpid());
	fflush(stdout);
}

static void await_line(void)
{
	while (getchar() > '\n')
		continue;
}

static void crash(void)
{
	*(volatile int *) (kept = NULL) = 0; /* NOLINT(clang-analyzer-core.NullDereference) */
}

static void quit(void)
{
	exit((int) amount);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} steps[] = {
		{ "leak", leak },
		{ "mark", mark },
		{ "marks", marks },
		{ "churn", churn },
		{ "aligned", aligned },
		{ "pvalloc", whole_pages },
		{ "map", map },
		{ "lock", lock },
		{ "threads", threads },
		{ "close", close_each },
		{ "background", background_threads },
		{ "closefrom", close_all },
		{ "daemon", become_daemon },
		{ "fork", split },
		{ "ready", say_ready },
		{ "wait", await_line },
		{ "crash", crash },
		{ "exit", quit },
		{ "scatter", scatter },
	};

	/* Each is NAME or NAME=AMOUNT. */
	for (int i = 1; i < argc; i++) {
		size_t length = strcspn(argv[i], "=");

		amount = argv[i][length] ? strtol(argv[i] + length + 1, NULL, 10) : 0;
		for (size_t step = 0; step < sizeof(steps) / sizeof(steps[0]); step++) {
			if (length == strlen(steps[step].name) &&
			    !strncmp(argv[i], steps[step].name, length))
				steps[step].run();
		}
	}
	return 0;
}
