/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu_clocks.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>

#include "common/system/system.h"
#include "recorder/hooks/time/cpu/sample_signal.h"

enum thread_clock {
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

static clockid_t clock_of(int tid, enum thread_clock kind)
{
	return (clockid_t) (~(unsigned) tid << CLOCK_KIND_BITS | IS_THREAD_CLOCK | kind);
}

static uint64_t read_clock(clockid_t clock)
{
	long now[2] = { 0 };

	system_call(SYS_clock_gettime, (long) clock, now);
	return now[0] * UINT64_C(1000000000) + now[1];
}

uint64_t cpu_time_of_thread(int tid)
{
	return read_clock(clock_of(tid, EXACT_TIME));
}

uint64_t cpu_time_of_process(void)
{
	return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

uint64_t kernel_time_of_thread(int tid)
{
	uint64_t outside = read_clock(clock_of(tid, TICKS_OUTSIDE_KERNEL));

	return read_clock(clock_of(tid, TICKS_ANYWHERE)) - outside;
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

void *perf_event_create(int tid, uint64_t period)
{
	struct perf_event_attr wanted = { .size = PERF_ATTR_SIZE_VER0,
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_TASK_CLOCK,
					  .sample_period = period,
					  .disabled = true,
					  .exclude_kernel = true,
					  .exclude_hv = true };
	int saved_errno = errno;
	long event;
	void *page;

	/* On PREEMPT_RT, a kernel thread sends the signal later, when our thread may be asleep. */
	if (is_real_time_kernel)
		return NULL;
	/* Many seccomp filters, such as systemd's, kill the process for perf_event_open. */
	if (!has_room_for_signals || system_call(SYS_prctl, (long) PR_GET_SECCOMP) > 0)
		return NULL;
	event = system_call(SYS_perf_event_open, &wanted, (long) tid, -1L, -1L,
			    PERF_FLAG_FD_CLOEXEC);
	if (event < 0)
		return NULL;
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, event, 0);
	errno = saved_errno;
	if (page == MAP_FAILED) {
		page = NULL;
	} else if (!aim_and_enable(event, tid)) {
		perf_event_delete(page);
		page = NULL;
	}
	system_call(SYS_close, event);
	return page;
}

void perf_event_delete(void *page)
{
	if (page)
		pages_unmap(page, getpagesize());
}
