/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/cpu/cpu_sampler.h"

#include <lttng/ust-version.h>

#include "common/format/context_name.h"
#include "common/format/stack_text.h"
#include "common/system/system.h"
#include "protocol/events/sample_source.h"
#include "recorder/hooks/time/cpu/io_uring_calls.h"
#include "recorder/hooks/time/cpu/phase_probes.h"
#include "recorder/hooks/time/cpu/sample_signal.h"
#include "recorder/hooks/time/cpu/sample_weight.h"
#include "recorder/hooks/time/cpu/signal_stack.h"
#include "recorder/hooks/time/cpu_clocks.h"
#include "recorder/hooks/time/realtime/thread_counters.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/output/output.h"
#include "recorder/output/write_gate.h"

enum {
	ROOM_FOR_TRACEPOINT = LTTNG_UST_MINOR_VERSION == 13 ? 4864 : 7168,
};

static struct {
	uint64_t period; /* in nanoseconds; 0 while the sampler is off */
	uint32_t run;	 /* incremented at each start */
	size_t room_needed;
	bool has_io_uring_library;
	uint64_t recorded_until; /* on the process's CPU clock */
} sampler;

bool cpu_sampler_is_on(void)
{
	return __atomic_load_n(&sampler.period, __ATOMIC_SEQ_CST);
}

/*
 * These two exchange atomically, since the thread's handler and cpu_sampler_stop may race with
 * them.
 */
static void replace_perf_event(struct timed_thread *thread, void *page)
{
	perf_event_delete(__atomic_exchange_n(&thread->perf_page, page, __ATOMIC_SEQ_CST));
}

static void replace_timer(struct timed_thread *thread, int timer)
{
	tick_timer_delete(__atomic_exchange_n(&thread->timer, timer, __ATOMIC_SEQ_CST));
}

static void silence(struct timed_thread *thread)
{
	thread->may_use_perf = false;
	replace_timer(thread, 0);
	replace_perf_event(thread, NULL);
}

static void renew_perf_event(struct timed_thread *thread, uint64_t period)
{
	void *page = perf_event_create(thread->tid, period);

	thread->perf_signals = 0;
	thread->may_use_perf = page;
	replace_perf_event(thread, page);
	if (!cpu_sampler_is_on())
		silence(thread);
}

static void renew_timer(struct timed_thread *thread, bool begins_late)
{
	replace_timer(thread, 0);
	thread->timer_sees_kernel =
		timers_can_see_kernel && !thread->uses_io_uring && !sampler.has_io_uring_library;
	replace_timer(thread,
		      tick_timer_create(thread->tid, thread->timer_sees_kernel, begins_late));
	if (!cpu_sampler_is_on())
		silence(thread);
}

/*
 * Starts the calling thread's perf event and timer. If the thread has no usable signal stack, its
 * time stays unsampled.
 */
static void arm(struct timed_thread *thread, bool begins_late)
{
	const uint64_t period = load_relaxed(&sampler.period);

	if (!period || recording_is_over() || !signal_stack_prepare(thread))
		return;
	renew_perf_event(thread, period);
	renew_timer(thread, begins_late);
	if (!thread->timer && !thread->may_use_perf && cpu_sampler_is_on())
		recording_link_report(OBSTACLE_NO_TIMER);
}

/*
 * If record holds the thread, the timer starts late. A tick during that time would interrupt the
 * system call that the thread goes back to.
 */
static void begin_own_thread(struct timed_thread *thread, bool is_held)
{
	if (!thread || thread->run == sampler.run || !cpu_sampler_is_on())
		return;
	thread->run = sampler.run;
	thread->has_sample = false;
	thread->periods_on_trust = 0;
	thread->recorded_until = cpu_time_of_thread(thread->tid);
	thread->kernel_time = kernel_time_of_thread(thread->tid);
	arm(thread, is_held);
}

bool cpu_sampler_adopt_thread(uintptr_t stack_pointer)
{
	if (!cpu_sampler_is_on() || (own_timed_thread && own_timed_thread->run == sampler.run))
		return true;
	if (signal_stack_holds(stack_pointer))
		return false;
	begin_own_thread(time_recording_place_own_thread(), true);
	return true;
}

void cpu_sampler_enter_thread(struct timed_thread *thread, bool is_held)
{
	if (cpu_sampler_is_on())
		output_prepare_thread();
	begin_own_thread(thread, is_held);
}

static void count_as_recorded(struct timed_thread *thread, uint64_t time)
{
	thread->recorded_until += time;
	__atomic_fetch_add(&sampler.recorded_until, time, __ATOMIC_RELAXED);
}

static void avoid_ticks_in_kernel(struct timed_thread *thread)
{
	thread->uses_io_uring = true;
	if (thread->timer && thread->timer_sees_kernel)
		renew_timer(thread, false);
}

static NOINLINE void take_sample(struct timed_thread *thread, int code, ucontext_t *context)
{
	const uint64_t period = load_relaxed(&sampler.period);
	enum sample_source source;
	int saved_errno = errno;
	uint64_t weight;

	if (!period || load_relaxed(&gate->position) != GATE_OPEN)
		return;
	if (recording_is_over()) {
		silence(thread);
		return;
	}
	if (code == SI_TIMER) {
		source = thread->perf_page ? SAMPLE_BESIDE_PERF : SAMPLE_BY_TICK;
		weight = weigh_tick(thread, period);
	} else {
		source = SAMPLE_BY_PERF;
		weight = weigh_perf_signal(thread, period);
		thread->perf_signals++;
	}
	if (weight && output_may_interrupt(context)) {
		thread->has_sample = true;
		count_as_recorded(thread, weight);
		OUTPUT_NUMBERS(RECORDED_CPU_SAMPLE, (void *) STACK_ADDRESS_SIGNAL, weight, source);
		if (source == SAMPLE_BY_TICK)
			phase_probes_record();
	}
	if (code == SI_TIMER && thread->timer_sees_kernel && io_uring_notice_tick(context))
		avoid_ticks_in_kernel(thread);
	if (thread->may_use_perf && (code == POLL_HUP || !thread->perf_page ||
				     thread->perf_signals >= SIGNALS_BEFORE_RENEWAL))
		renew_perf_event(thread, period);
	errno = saved_errno;
}

static bool take_sample_if_room(int code, ucontext_t *context)
{
	if (own_timed_thread && sample_signal_has_room(context, sampler.room_needed))
		take_sample(own_timed_thread, code, context);
	return true;
}

static void record_unsampled(uint64_t time)
{
	if (time)
		OUTPUT_NUMBERS(RECORDED_CPU_UNSAMPLED, NULL, time);
}

void cpu_sampler_begin_child(struct timed_thread *thread)
{
	sampler.recorded_until = 0;
	begin_own_thread(thread, false);
}

void cpu_sampler_end_own_thread(struct timed_thread *thread)
{
	if (!sampler.run)
		return;
	silence(thread);
	if (cpu_sampler_is_on() && thread->run == sampler.run) {
		const uint64_t rest = unrecorded_time(thread);

		count_as_recorded(thread, rest);
		record_unsampled(rest);
	}
}

/*
 * Returns the calling thread's entry if it is being sampled. A vforked child has no timers, and
 * gets NULL.
 */
static struct timed_thread *own_running_thread(void)
{
	if (!own_timed_thread || !cpu_sampler_is_on() || !is_own_process())
		return NULL;
	time_recording_follow_fork();
	return own_timed_thread->run == sampler.run ? own_timed_thread : NULL;
}

/*
 * Some libraries create a fiber by running a signal handler on the fiber's stack, and go on to use
 * that handler's frame. A sample would overwrite the frame. So the timer starts late, which gives
 * the library time to remove the alternate stack again.
 */
int cpu_sampler_change_signal_stack(const stack_t *stack, stack_t *old)
{
	struct timed_thread *thread = stack ? own_running_thread() : NULL;
	int result;

	if (thread)
		silence(thread);
	if (stack)
		thread_counters_pause_faults();
	result = signal_stack_change(own_timed_thread, stack, old);
	if (stack)
		thread_counters_resume_faults();
	if (thread)
		arm(thread, !(stack->ss_flags & SS_DISABLE));
	return result;
}

void cpu_sampler_silence_own_thread(void)
{
	struct timed_thread *thread = write_gate_is_stopped() ? NULL : own_running_thread();

	if (!thread)
		return;
	silence(thread);
	sample_signal_discard();
}

void cpu_sampler_notice_io_uring(void)
{
	if (own_timed_thread && !own_timed_thread->uses_io_uring && own_running_thread())
		avoid_ticks_in_kernel(own_timed_thread);
}

void cpu_sampler_hook_signals(struct dynamic_module *libc)
{
	static const struct hook hooks[] = {
		{ .name = "sigaltstack", .replacement = cpu_sampler_change_signal_stack },
		{ 0 },
	};

	rebind_definitions(libc, hooks);
	sample_signal_hook(libc);
	signal_stack_hook(libc);
}

/* Covers the threads that have not ended, and those that were created without passing our hooks. */
static void record_rest_of_process(void)
{
	uint64_t now = cpu_time_of_process(), before = load_relaxed(&sampler.recorded_until);

	if (now <= before)
		return;
	__atomic_fetch_add(&sampler.recorded_until, now - before, __ATOMIC_RELAXED);
	record_unsampled(now - before);
}

void cpu_sampler_end_process(void)
{
	struct timed_thread *thread;

	if (!cpu_sampler_is_on())
		return;
	time_recording_follow_fork();
	if ((thread = own_timed_thread)) {
		replace_perf_event(thread, NULL);
		thread->recorded_until = cpu_time_of_thread(thread->tid);
	}
	sample_signal_discard();
	record_rest_of_process();
}

void cpu_sampler_start(uint32_t frequency)
{
	if (!sample_signal_handle(SAMPLE_OF_CPU, take_sample_if_room)) {
		recording_link_report(OBSTACLE_NO_TIMER);
		return;
	}
	cpu_clocks_init();
	sampler.has_io_uring_library = io_uring_library_is_loaded();
	sampler.recorded_until = cpu_time_of_process();
	sampler.room_needed = output_fires_tracepoints ? ROOM_FOR_TRACEPOINT : ROOM_FOR_POOL;
	if (!NATIVE_WALKER || recording_link.state->unwinder == CONTEXT_UNWINDER_LIBUNWIND)
		sampler.room_needed += MORE_ROOM_FOR_LIBUNWIND;
	sampler.run++;
	__atomic_store_n(&sampler.period, 1000000000 / frequency, __ATOMIC_SEQ_CST);
	cpu_sampler_enter_thread(own_timed_thread, recording_link.is_attached);
}

void cpu_sampler_stop(void)
{
	if (!cpu_sampler_is_on())
		return;
	time_recording_follow_fork();
	__atomic_store_n(&sampler.period, 0, __ATOMIC_SEQ_CST);
	for (unsigned i = 0; i < load_acquire(&timed_threads.count); i++)
		silence(&timed_threads.places[i]);
	record_rest_of_process();
}
