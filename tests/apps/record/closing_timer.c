/* Sets the timer by which the session daemon looks whether a trace is closed, and waits for it. */
#include <signal.h>
#include <time.h>

int main(void)
{
	const struct itimerspec half_a_second = { .it_value.tv_nsec = 500 * 1000 * 1000 };
	sigset_t alarms;
	timer_t first, timer;

	sigemptyset(&alarms);
	sigaddset(&alarms, SIGALRM);
	sigprocmask(SIG_BLOCK, &alarms, NULL);
	/* The old function takes every new timer for the first one. */
	return timer_create(CLOCK_MONOTONIC, &(struct sigevent){ .sigev_notify = SIGEV_NONE },
			    &first) ||
	       timer_create(CLOCK_MONOTONIC, NULL, &timer) ||
	       timer_settime(timer, 0, &half_a_second, NULL) ||
	       sigtimedwait(&alarms, NULL, &(struct timespec){ .tv_sec = 10 }) != SIGALRM;
}
