/*
 * For two seconds, a loop gives a third of each cycle to each of three stages. The first argument
 * is its period, in thousandths of the kernel's tick. With a second, it sleeps through the last
 * stage.
 */
#include <time.h>

#include "report/common.h"

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

#define STAGE(name) \
	APART static void name(long long end) \
	{ \
		while (now() < end) { \
			for (int i = 0; i < 1000; i++) \
				STAY(); \
		} \
	}

STAGE(sense)
STAGE(plan)
STAGE(act)

int main(int count, char **words)
{
	struct timespec tick;
	long long period;

	CHECK(count > 1 && !clock_getres(CLOCK_MONOTONIC_COARSE, &tick));
	period = tick.tv_nsec * strtoll(words[1], NULL, 10) / 1000;
	for (long long end = now() + 2000000000; now() < end;) {
		const long long start = now() / period * period, next = start + period;

		sense(start + period / 3);
		plan(start + period * 2 / 3);
		if (count > 2)
			clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
					&(struct timespec){ next / 1000000000, next % 1000000000 },
					NULL);
		else
			act(next);
	}
	return 0;
}
