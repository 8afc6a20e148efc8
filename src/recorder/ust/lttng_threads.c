/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng_threads.h"

#include <errno.h>
#include <linux/capability.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/system/system.h"
#include "recorder/link/recording_link.h"

enum {
	WATCH_MILLISECONDS = 20
};

static int lttng_thread_count = -1; /* -1 while it is not known */
static bool are_threads_ours, has_exit_begun;
/*
 * The capabilities that lttng-ust's threads started with. They lose those when they stop being
 * root.
 */
static unsigned first_rights;
static bool began_as_root, have_other_ids;

/* Returns this thread's CAP_SETUID and CAP_SETGID bits. */
static unsigned rights_over_ids(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct rights[_LINUX_CAPABILITY_U32S_3] = { 0 };

	system_call(SYS_capget, &header, rights);
	return rights[0].effective & (CAP_TO_MASK(CAP_SETUID) | CAP_TO_MASK(CAP_SETGID));
}

/* Returns 0 without /proc. A main thread that has ended is counted until the process ends. */
static int count_threads(void)
{
	int saved_errno = errno;
	struct stat tasks;
	int count = stat("/proc/self/task", &tasks) ? 0 : (int) tasks.st_nlink - 2;

	errno = saved_errno;
	return count;
}

/*
 * libc exits when the last thread ends, but lttng-ust's threads never do. So this watcher thread
 * calls exit once the program's own threads are gone.
 */
static void *exit_after_last_thread(void *unused)
{
	(void) unused;
	while (count_threads() > lttng_thread_count + 2)
		poll(NULL, 0, WATCH_MILLISECONDS);
	/* lttng-ust's threads also end during an exit. A second exit would replace its status. */
	if (!load_acquire(&has_exit_begun))
		exit(0);
	return NULL;
}

static void note_exit(void)
{
	store_release(&has_exit_begun, true);
}

static void end_first_thread(void *unused)
{
	sigset_t all, before;
	pthread_t watcher;

	(void) unused;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (lttng_thread_count < 0 || !count_threads() || atexit(note_exit) ||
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
	first_rights = rights_over_ids();
	began_as_root = !geteuid();
	have_other_ids = has_exit_begun = false;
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

enum id_change_way lttng_threads_judge_id_change(void)
{
	unsigned own, theirs;

	if (!are_threads_ours || (count_threads() && !lttng_threads_are_the_only_others()))
		return CHANGE_IN_ALL_THREADS;
	own = rights_over_ids();
	theirs = began_as_root && geteuid() ? 0 : first_rights;
	have_other_ids |= !!(own & ~theirs);
	if (have_other_ids)
		return CHANGE_IN_THIS_THREAD;
	return own == theirs ? CHANGE_IN_ALL_THREADS : CHANGE_HERE_FIRST;
}
