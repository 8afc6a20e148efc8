/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu_clocks.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>

#include "common/system/thread_usage.h"
#include "recorder/hooks/time/cpu/sample_signal.h"

enum thcpu_clock_read {
	TICKS_ANYWHERE,
	TICKS_OUTSIDE_KERNEL,
	EXACT_TIME,
};

enum {
	LONGEST_TICK_NANOSECONDS = 10 * 1000 * 1000,
	IS_THREAD_CLOCK = 4,
	CLOCK_KIND_BITS = 3,
#ifdef __x86_64__
	FIRST_LINUX_TO_DEFER_TIMERS = 5 << 8 | 10,
#elif defined __aarch64__
	FIRST_LINUX_TO_DEFER_TIMERS = 5 << 8 | 16,
#else
	FIRST_LINUX_TO_DEFER_TIMERS = INT16_MAX,
#endif
};

bool timers_can_see_kernel;
uint32_t tick_nanoseconds;
static bool has_room_for_signals, is_real_time_kernel;

static clockid_t clock_of(int tid, enum thcpu_clock_read kind)
{
	return (clockid_t) (~(unsigned) tid << CLOCK_KIND_BITS | IS_THREAD_CLOCK | kind);
}

uint64_t cpu_time_of_thread(int tid)
{
	return cpu_clock_read(clock_of(tid, EXACT_TIME));
}

uint64_t cpu_time_of_process(void)
{
	return cpu_clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

uint64_t kernel_time_of_thread(int tid)
{
	uint64_t outside = cpu_clock_read(clock_of(tid, TICKS_OUTSIDE_KERNEL));

	return cpu_clock_read(clock_of(tid, TICKS_ANYWHERE)) - outside;
}

void cpu_clocks_init(void)
{
	struct utsname system;
	struct rlimit limit;
	struct timespec tick;

	tick_nanoseconds = clock_getres(CLOCK_MONOTONIC_COARSE, &tick) ? 0 : tick.tv_nsec;
	if (!uname(&system)) {
		char *rest;
		long major = strtol(system.release, &rest, 10);

		timers_can_see_kernel = *rest && (major << 8 | strtol(rest + 1, NULL, 10)) >=
							 FIRST_LINUX_TO_DEFER_TIMERS;
		is_real_time_kernel = strstr(system.version, "PREEMPT_RT") ||
				      strstr(system.version, "PREEMPT RT");
	}
	has_room_for_signals = !getrlimit(RLIMIT_SIGPENDING, &limit) &&
			       limit.rlim_cur >= (rlim_t) 4 * SIGNALS_PER_PERF_EVENT;
}

int tick_timer_create(int tid, bool sees_kernel, bool begins_late)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL };
	const long every_tick[] = { 0, 1000 * 1000 / 2, 0,
				    1 + begins_late * LONGEST_TICK_NANOSECONDS };
	int id;

	event._sigev_un._tid = tid;
	if (system_call(SYS_timer_create,
			(long) clock_of(tid, sees_kernel ? TICKS_ANYWHERE : TICKS_OUTSIDE_KERNEL),
			&event, &id))
		return 0;
	if (!system_call(SYS_timer_settime, (long) id, 0L, every_tick, NULL))
		return id + 1;
	tick_timer_delete(id + 1);
	return 0;
}

void tick_timer_delete(int timer)
{
	if (timer)
		system_call(SYS_timer_delete, timer - 1L);
}

static bool aim_and_enable(long event, int tid)
{
	return !system_call(SYS_fcntl, event, (long) F_SETOWN_EX,
			    &(struct f_owner_ex){ F_OWNER_TID, tid }) &&
	       !system_call(SYS_fcntl, event, (long) F_SETSIG, (long) SAMPLE_SIGNAL) &&
	       !system_call(SYS_fcntl, event, (long) F_SETFL, (long) O_ASYNC) &&
	       !system_call(SYS_ioctl, event, (long) PERF_EVENT_IOC_REFRESH,
			    (long) SIGNALS_PER_PERF_EVENT);
}

bool perf_signals_are_usable(void)
{
	/* On PREEMPT_RT, a kernel thread sends the signal later, when our thread may be asleep. */
	return has_room_for_signals && !is_real_time_kernel;
}

void *perf_event_map(struct perf_event_attr wanted, int tid, size_t size, bool sends_signals)
{
	int saved_errno = errno;
	long event;
	void *pages;

	wanted.size = PERF_ATTR_SIZE_VER0;
	wanted.type = PERF_TYPE_SOFTWARE;
	wanted.disabled = sends_signals;
	wanted.exclude_kernel = wanted.exclude_hv = true;
	/* Many seccomp filters, such as systemd's, kill the process for perf_event_open. */
	if (system_call(SYS_prctl, (long) PR_GET_SECCOMP) > 0)
		return NULL;
	event = system_call(SYS_perf_event_open, &wanted, (long) tid, -1L, -1L,
			    PERF_FLAG_FD_CLOEXEC);
	if (event < 0)
		return NULL;
	pages = mmap(NULL, size, PROT_READ, MAP_SHARED, event, 0);
	errno = saved_errno;
	/* Before Linux 6.14, the first access to each page faults. */
	for (size_t at = 0; pages != MAP_FAILED && at < size; at += SMALLEST_PAGE)
		(void) ((volatile char *) pages)[at];
	if (pages == MAP_FAILED) {
		pages = NULL;
	} else if (sends_signals && !aim_and_enable(event, tid)) {
		pages_unmap(pages, size);
		pages = NULL;
	}
	system_call(SYS_close, event);
	return pages;
}

void *perf_event_create(int tid, uint64_t period)
{
	const struct perf_event_attr wanted = { .config = PERF_COUNT_SW_TASK_CLOCK,
						.sample_period = period };

	return perf_signals_are_usable() ? perf_event_map(wanted, tid, getpagesize(), true) : NULL;
}

void perf_event_delete(void *page)
{
	if (page)
		pages_unmap(page, getpagesize());
}
