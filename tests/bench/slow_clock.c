/* SPDX-License-Identifier: MIT */
/*
 * id defines each stack once a second. A run that is one of CPU_SHARERS on a CPU would do so that
 * many times as often as a run alone, so this slows its seconds to match.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

static time_t (*real_time)(time_t *);
static unsigned sharers;

time_t time(time_t *ret)
{
	time_t now;

	if (!real_time) {
		sharers = atoi(getenv("CPU_SHARERS") ?: "1");
		real_time = dlsym(RTLD_NEXT, "time");
	}
	now = (unsigned) real_time(NULL) / sharers;
	if (ret)
		*ret = now;
	return now;
}
