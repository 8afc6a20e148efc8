/* SPDX-License-Identifier: MIT */
#include "tool/base/util/second_thread.h"

#include <sched.h>
#include <signal.h>

bool second_thread_start(pthread_t *ret, void *(*run)(void *data), void *data)
{
	cpu_set_t processors;
	sigset_t all, usual;
	bool has_started;

	if (!sched_getaffinity(0, sizeof(processors), &processors) && CPU_COUNT(&processors) == 1)
		return false;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &usual);
	has_started = !pthread_create(ret, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return has_started;
}
