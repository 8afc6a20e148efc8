#include "inproc/ust/lttng_threads.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "inproc/link/recording_link.h"

enum {
	WATCH_MILLISECONDS = 20
};

static int lttng_thread_count = -1; /* while it is not known */
static bool are_threads_ours;

/* 0 without /proc. A first thread that has ended counts until the process does. */
static int count_threads(void)
{
	int saved_errno = errno;
	struct stat tasks;
	int count = stat("/proc/self/task", &tasks) ? 0 : (int) tasks.st_nlink - 2;

	errno = saved_errno;
	return count;
}

/* libc ends a process when its last thread has ended, and counts lttng-ust's too. */
static void *exit_after_last_thread(void *unused)
{
	(void) unused;
	while (count_threads() > lttng_thread_count + 2)
		poll(NULL, 0, WATCH_MILLISECONDS);
	exit(0);
}

static void end_first_thread(void *unused)
{
	sigset_t all, before;
	pthread_t watcher;

	(void) unused;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (lttng_thread_count < 0 || !count_threads() ||
	    pthread_create(&watcher, NULL, exit_after_last_thread, NULL))
		recording_link_report(OBSTACLE_TRACER_THREADS);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void lttng_threads_note_start(bool are_ours)
{
	static pthread_key_t first_thread;
	static bool has_key;

	lttng_thread_count = count_threads() - 1;
	are_threads_ours = are_ours && lttng_thread_count;
	if (are_threads_ours && !has_key)
		has_key = !pthread_key_create(&first_thread, end_first_thread);
	if (are_threads_ours && has_key)
		pthread_setspecific(first_thread, &first_thread);
}

bool lttng_threads_are_the_only_others(void)
{
	return lttng_thread_count >= 0 && count_threads() == lttng_thread_count + 1;
}

void lttng_threads_take_blame(void)
{
	if (are_threads_ours && (lttng_thread_count < 0 || lttng_threads_are_the_only_others()))
		recording_link_report(OBSTACLE_TRACER_THREADS);
}
