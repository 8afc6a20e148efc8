/* Reads the clock, which the vDSO does, while a timer's handler allocates. */
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "common.h"

static volatile sig_atomic_t ticks;

static void handler(int number)
{
	(void) number;
	free(used(malloc(1))); /* NOLINT(bugprone-signal-handler): main never allocates. */
	ticks++;
}

int main(void)
{
	struct timespec now;

	signal(SIGALRM, handler);
	ualarm(500, 500);
	while (ticks < 200)
		clock_gettime(CLOCK_MONOTONIC, &now);
	ualarm(0, 0);
	return 0;
}
