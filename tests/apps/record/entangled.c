/*
 * Holds locks in the way that its first argument names, so that a careless attach would deadlock
 * it. It answers each line of its input.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/common.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t has_begun;
static pthread_t first;

/* The constructor of tests/apps/record/call_back.c calls it, with the loader's lock held. */
void in_constructor(void)
{
	pid_t child;

	sem_post(&has_begun);
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
	if (!(child = fork()))
		_exit(0);
	waitpid(child, NULL, 0);
}

static void *load(void *path)
{
	CHECK(dlopen(path, RTLD_NOW));
	return NULL;
}

APART static void leak(void)
{
	used(malloc(70001));
}

/* The first line lets the constructor go on. */
static void *serve(void *holds_lock)
{
	char line[64];

	printf("ready %d\n", getpid());
	while (fgets(line, sizeof(line), stdin)) {
		if (holds_lock)
			pthread_mutex_unlock(&lock);
		holds_lock = NULL;
		leak();
		puts("done");
	}
	exit(7);
}

static int is_blocking_calloc;

/* tests/apps/record/call_back.c has a calloc that calls it. */
void in_calloc(void)
{
	if (is_blocking_calloc && pthread_equal(pthread_self(), first)) {
		sem_post(&has_begun);
		pthread_mutex_lock(&lock);
		pthread_mutex_unlock(&lock);
	}
}

static sem_t answer;

static void acknowledge(int number)
{
	(void) number;
	sem_post(&answer);
}

/* Holds the allocator's lock until the first thread has answered a signal, or for good. */
static void *hold_allocator(void *signals)
{
	pthread_mutex_lock(&lock);
	is_blocking_calloc = 1;
	sem_wait(&has_begun);
	if (signals)
		pthread_kill(first, SIGUSR1);
	sem_wait(&answer);
	is_blocking_calloc = 0;
	pthread_mutex_unlock(&lock);
	pause();
	return NULL;
}

static void read_beside_allocator(const char *way)
{
	struct sigaction action = { .sa_handler = acknowledge,
				    .sa_flags = strcmp(way, "restarted") ? 0 : SA_RESTART };
	pthread_t thread;
	char byte;

	sigaction(SIGUSR1, &action, NULL);
	pthread_create(&thread, NULL, hold_allocator, strcmp(way, "stuck") ? "" : NULL);
	while (!*(volatile int *) &is_blocking_calloc)
		usleep(1000);
	printf("ready %d\n", getpid());
	while (read(STDIN_FILENO, &byte, 1) < 0)
		puts(errno == EINTR ? "interrupted" : "failed");
}

int main(int count, char **words)
{
	pthread_t thread;

	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	setlinebuf(stdout);
	first = pthread_self();
	if (!strcmp(words[1], "constructor") && count > 2) {
		pthread_mutex_lock(&lock);
		pthread_create(&thread, NULL, load, words[2]);
		sem_wait(&has_begun);
		serve(&lock);
	} else if (!strcmp(words[1], "headless")) {
		pthread_create(&thread, NULL, serve, NULL);
		pthread_exit(NULL);
	}
	read_beside_allocator(words[1]);
	return 7;
}
