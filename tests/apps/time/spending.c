/* Spends CPU time and blocks, in known amounts and places. The first argument says how. */
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/common.h"

#define PLACE(name, ...) \
	APART static void *name(void *unused) \
	{ \
		__VA_ARGS__; \
		STAY(); \
		return unused; \
	}

static long microseconds_of(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/*
 * Reading the thread's clock lets the kernel switch threads between ticks. On a busy machine, a
 * thread that read it all the time would seldom be running at one.
 */
APART static void spin(long microseconds)
{
	long end = microseconds_of(CLOCK_THREAD_CPUTIME_ID) + microseconds, left;

	while ((left = end - microseconds_of(CLOCK_THREAD_CPUTIME_ID)) > 0) {
		long earliest_end = microseconds_of(CLOCK_MONOTONIC) + left;

		while (microseconds_of(CLOCK_MONOTONIC) < earliest_end) {
			for (int i = 0; i < 50000; i++)
				STAY();
		}
	}
}

static pthread_t start(void *(*run)(void *) )
{
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, run, NULL));
	return thread;
}

static void block_signals(void)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
}

PLACE(in_main, spin(300000))
PLACE(in_thread, block_signals(), spin(200000))
PLACE(in_child, spin(100000))
PLACE(after_exec, spin(100000))
PLACE(until_cancelled, for (;;) pause())

static void use_cpu(char *program)
{
	pthread_t thread = start(in_thread);
	int status;

	in_main(NULL);
	pthread_join(thread, NULL);
	if (!fork()) {
		in_child(NULL);
		execl(program, program, "execed", NULL);
	}
	CHECK(wait(&status) > 0 && !status);
}

static volatile sig_atomic_t own_signals;

static void count_signal(int number)
{
	own_signals += number == SIGPROF;
}

static void notice_nothing(void)
{
	pthread_t thread = start(until_cancelled);
	void *result;

	signal(SIGPROF, count_signal);
	CHECK(!pthread_cancel(thread) && !pthread_join(thread, &result));
	CHECK(result == PTHREAD_CANCELED);
	for (int i = 0; i < 1500; i++) {
		spin(100);
		CHECK(!usleep(1) && !ppoll(NULL, 0, &(struct timespec){ 0, 1000 }, NULL));
	}
	CHECK(!own_signals);
	setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_usec = 1000 }, NULL);
	while (!own_signals)
		continue;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;
static int ends[2], word, waiter;

/* Returns well after the thread that was started last has gone to sleep. */
static void await_sleeper(void)
{
	char path[64], text[256] = "";

	while (!__atomic_load_n(&waiter, __ATOMIC_SEQ_CST))
		usleep(100);
	snprintf(path, sizeof(path), "/proc/self/task/%d/stat", waiter);
	while (!strstr(text, ") S ")) {
		int file = open(path, O_RDONLY);

		CHECK(read(file, text, sizeof(text) - 1) > 0 && !close(file));
	}
	waiter = 0;
	usleep(20000);
}

#define WAITER(name, ...) \
	PLACE(name, __atomic_store_n(&waiter, gettid(), __ATOMIC_SEQ_CST), __VA_ARGS__)

WAITER(for_mutex, pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex))
WAITER(for_rwlock, pthread_rwlock_rdlock(&rwlock))
WAITER(for_condition, pthread_mutex_lock(&mutex), pthread_cond_wait(&condition, &mutex),
       pthread_mutex_unlock(&mutex))
WAITER(for_semaphore, sem_wait(&semaphore))
WAITER(for_futex, syscall(SYS_futex, &word, FUTEX_WAIT, 0, NULL))
WAITER(for_pipe, CHECK(read(ends[0], &word, 1) == 1))
PLACE(holds_mutex, pthread_mutex_unlock(&mutex))
PLACE(holds_rwlock, pthread_rwlock_unlock(&rwlock))
PLACE(holds_futex, syscall(SYS_futex, &word, FUTEX_WAKE, 1))
PLACE(for_poll, poll(NULL, 0, 20))
PLACE(for_sleep, usleep(20000))

#define WAIT_UNTIL(waits, ending) \
	do { \
		pthread_t thread = start(waits); \
\
		await_sleeper(); \
		ending; \
		pthread_join(thread, NULL); \
	} while (0)

static void block_in_each_way(void)
{
	pthread_mutex_lock(&mutex);
	WAIT_UNTIL(for_mutex, holds_mutex(NULL));
	pthread_rwlock_wrlock(&rwlock);
	WAIT_UNTIL(for_rwlock, holds_rwlock(NULL));
	WAIT_UNTIL(for_condition, pthread_cond_signal(&condition));
	WAIT_UNTIL(for_semaphore, sem_post(&semaphore));
	WAIT_UNTIL(for_futex, holds_futex(NULL));
	WAIT_UNTIL(for_pipe, CHECK(write(ends[1], "", 1) == 1));
	for_poll(NULL);
	for_sleep(NULL);
}

static long count_sleeps(void)
{
	struct rusage usage;

	CHECK(!getrusage(RUSAGE_THREAD, &usage));
	return usage.ru_nvcsw;
}

/* The kernel may still put the thread to sleep, as for a page of code, so it tells how often. */
static void never_block(void)
{
	long sleeps = count_sleeps();

	for (int i = 0; i < 10000; i++) {
		pthread_mutex_lock(&mutex);
		CHECK(write(ends[1], "", 1) == 1 && read(ends[0], &word, 1) == 1);
		pthread_mutex_unlock(&mutex);
	}
	sleeps = count_sleeps() - sleeps;
	CHECK(dprintf(open("sleeps", O_WRONLY | O_CREAT, 0644), "%ld", sleeps) > 0);
}

int main(int count, char **words)
{
	CHECK(count == 2 && !pipe(ends) && !sem_init(&semaphore, 0, 0));
	if (!strcmp(words[1], "cpu"))
		use_cpu(words[0]);
	else if (!strcmp(words[1], "execed"))
		after_exec(NULL);
	else if (!strcmp(words[1], "unnoticed"))
		notice_nothing();
	else if (!strcmp(words[1], "waits"))
		block_in_each_way();
	else
		never_block();
	return 0;
}
