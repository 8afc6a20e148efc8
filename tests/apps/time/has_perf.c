/* Succeeds if a process here may count its own time with a perf event. */
#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	struct perf_event_attr wanted = { .size = sizeof(wanted),
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_TASK_CLOCK,
					  .exclude_kernel = 1 };

	return prctl(PR_GET_SECCOMP) > 0 || syscall(SYS_perf_event_open, &wanted, 0, -1, -1, 0) < 0;
}
