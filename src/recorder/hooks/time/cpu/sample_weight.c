/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu/sample_weight.h"

#include <sys/param.h>

#include "recorder/hooks/time/cpu_clocks.h"

enum {
	PERIODS_ON_TRUST = 31
};

uint64_t unrecorded_time(const struct timed_thread *thread)
{
	uint64_t now = cpu_time_of_thread(thread->tid);

	return now > thread->recorded_until ? now - thread->recorded_until : 0;
}

/*
 * If the thread also has a perf event, a tick covers only the whole periods that ended in the
 * kernel, where the perf event does not fire.
 */
uint64_t weigh_tick(struct timed_thread *thread, uint64_t period)
{
	uint64_t before = thread->kernel_time, time;

	if (!thread->perf_page) {
		time = unrecorded_time(thread);
		return time >= period - period / 4 || !thread->has_sample ? time : 0;
	}
	thread->kernel_time = kernel_time_of_thread(thread->tid);
	if (!thread->has_sample)
		return unrecorded_time(thread);
	if (!thread->timer_sees_kernel || thread->kernel_time == before)
		return 0;
	time = unrecorded_time(thread);
	return time - time % period;
}

/*
 * Reading the thread's clock can make the kernel reschedule, which on a busy machine costs more
 * than the rest of a sample. So while the clock agrees with the perf event, it is seldom read.
 */
uint64_t weigh_perf_signal(struct timed_thread *thread, uint64_t period)
{
	uint64_t time;

	if (thread->periods_on_trust) {
		thread->periods_on_trust--;
		return period;
	}
	time = unrecorded_time(thread);
	if (time >= period - period / 8)
		thread->periods_on_trust = PERIODS_ON_TRUST;
	return MIN(time, period);
}
