/* SPDX-License-Identifier: MIT */
/*
 * Preloaded, it has a perf event signal the main thread as --cpu does, and does nothing then. With
 * BARE_TIMER set, there is not even a signal: only the kernel's timer, which any sampler needs.
 */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static void ignore(int number)
{
	(void) number;
}

__attribute__((constructor)) static void start(void)
{
	struct perf_event_attr wanted = { .size = sizeof(wanted),
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_TASK_CLOCK,
					  .sample_period = 1000000000 / 999,
					  .exclude_kernel = 1,
					  .exclude_hv = 1 };
	int event = (int) syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0);

	if (event < 0 || signal(SIGIO, ignore) == SIG_ERR || fcntl(event, F_SETOWN, getpid()) ||
	    fcntl(event, F_SETFL, getenv("BARE_TIMER") ? 0 : O_ASYNC))
		abort();
}
