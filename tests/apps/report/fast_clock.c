/* Preloaded, it makes any work seem long: each look at the clock takes a second. */
#include <time.h>

int clock_gettime(clockid_t clock, struct timespec *now)
{
	static time_t seconds;

	(void) clock;
	*now = (struct timespec){ .tv_sec = ++seconds };
	return 0;
}
