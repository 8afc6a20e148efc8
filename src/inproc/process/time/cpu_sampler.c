#include "inproc/process/time/cpu_sampler.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>

#include "common/format/sample_source.h"
#include "common/format/stack_text.h"
#include "inproc/output/output.h"
#include "inproc/output/write_gate.h"
#include "inproc/process/time/cpu_clocks.h"
#include "inproc/process/time/sample_signal.h"
#include "inproc/process/time/sample_weight.h"
#include "inproc/support/system.h"

enum {
	/* Some signals may be overlooked, so a perf event is replaced well before its last. */
	SIGNALS_BEFORE_RENEWAL = SIGNALS_PER_PERF_EVENT * 7 / 8,
};

static struct {
	uint64_t period; /* 0 while it is off */
	int pid;
	bool is_locked;		 /* against other threads that arm or disarm; handlers do not ask */
	uint64_t recorded_until; /* by the process's clock */
	pthread_key_t ending;
} sampler;

static THREAD_LOCAL struct sampled_thread *own_place;
static THREAD_LOCAL int own_tid;

bool cpu_sampler_is_on(void)
{
	return __atomic_load_n(&sampler.period, __ATOMIC_SEQ_CST);
}

static void lock(void)
{
	while (__atomic_exchange_n(&sampler.is_locked, true, __ATOMIC_ACQUIRE))
		write_gate_nap();
}

static void unlock(void)
{
	store_release(&sampler.is_locked, false);
}

static struct sampled_thread *find_own_thread(void)
{
	own_tid = own_tid ?: system_call(SYS_gettid);
	if (!own_place || load_acquire(&own_place->tid) != own_tid)
		own_place = sampled_threads_find(own_tid);
	return own_place;
}

static void replace_perf_event(struct sampled_thread *thread, void *page)
{
	perf_event_delete(__atomic_exchange_n(&thread->perf_page, page, __ATOMIC_SEQ_CST));
}

static void renew_perf_event(struct sampled_thread *thread, int tid, uint64_t period)
{
	void *page = perf_event_create(tid, period);

	thread->perf_signals = 0;
	thread->may_use_perf = page;
	replace_perf_event(thread, page);
	if (!cpu_sampler_is_on())
		replace_perf_event(thread, NULL);
}

static void arm(struct sampled_thread *thread, int tid)
{
	thread->has_sample = thread->may_use_perf = false;
	thread->periods_on_trust = 0;
	thread->recorded_until = cpu_time_of_thread(tid);
	thread->kernel_time = kernel_time_of_thread(tid);
	store_release(&thread->tid, tid);
	renew_perf_event(thread, tid, sampler.period);
	thread->timer = tick_timer_create(tid);
	if (!thread->timer && !thread->may_use_perf && cpu_time_of_thread(tid))
		recording_link_report(OBSTACLE_NO_TIMER);
}

/* The thread's own handler may be at it too. */
static void silence(struct sampled_thread *thread)
{
	tick_timer_delete(__atomic_exchange_n(&thread->timer, 0, __ATOMIC_SEQ_CST));
	replace_perf_event(thread, NULL);
}

static void disarm(struct sampled_thread *thread)
{
	store_release(&thread->tid, THREAD_EXPECTED);
	silence(thread);
	store_release(&thread->tid, THREAD_PLACE_FREE);
}

static void introduce_thread(void)
{
	if (cpu_sampler_is_on())
		output_prepare_thread();
}

static void count_as_recorded(struct sampled_thread *thread, uint64_t time)
{
	thread->recorded_until += time;
	__atomic_fetch_add(&sampler.recorded_until, time, __ATOMIC_RELAXED);
}

static void take_sample(int code, const ucontext_t *context)
{
	uint64_t period = load_relaxed(&sampler.period), weight;
	struct sampled_thread *thread;
	enum sample_source source;
	int saved_errno = errno;

	if (!period || load_relaxed(&gate->position) != GATE_OPEN || !(thread = find_own_thread()))
		return;
	if (recording_is_over()) {
		silence(thread);
		return;
	}
	if (code == SI_TIMER) {
		source = thread->perf_page ? SAMPLE_BESIDE_PERF : SAMPLE_BY_TICK;
		weight = weigh_tick(thread, own_tid, period);
	} else {
		source = SAMPLE_BY_PERF;
		weight = weigh_perf_signal(thread, own_tid, period);
		thread->perf_signals++;
	}
	if (weight && output_may_interrupt(context)) {
		thread->has_sample = true;
		count_as_recorded(thread, weight);
		OUTPUT_NUMBERS(RECORDED_CPU_SAMPLE, (void *) STACK_ADDRESS_SIGNAL, weight, source);
	}
	if (thread->may_use_perf && (code == POLL_HUP || !thread->perf_page ||
				     thread->perf_signals >= SIGNALS_BEFORE_RENEWAL))
		renew_perf_event(thread, own_tid, period);
	errno = saved_errno;
}

static void record_unsampled(uint64_t time)
{
	if (time)
		OUTPUT_NUMBERS(RECORDED_CPU_UNSAMPLED, NULL, time);
}

static void begin_own_thread(struct sampled_thread *thread)
{
	struct sampled_thread *older;

	own_tid = system_call(SYS_gettid);
	lock();
	/* It is of a thread that ended unseen, or cpu_sampler_start has been quicker. */
	older = sampled_threads_find(own_tid);
	if (older)
		disarm(older);
	if (cpu_sampler_is_on())
		arm(thread, own_tid);
	else
		cpu_sampler_cancel_thread(thread);
	unlock();
	pthread_setspecific(sampler.ending, &sampler);
}

/* A child has neither the timers nor the pages, and its clocks start at 0. */
static void follow_fork(void)
{
	write_gate_notice_fork(false);
	if (sampler.pid == recording_link.pid)
		return;
	sampler.pid = recording_link.pid;
	sampled_threads_forget();
	sampler.is_locked = false;
	sampler.recorded_until = 0;
	if (cpu_sampler_is_on())
		begin_own_thread(sampled_threads_take_place());
}

static void end_own_thread(void *unused)
{
	struct sampled_thread *thread;
	uint64_t rest = 0;

	(void) unused;
	if (!cpu_sampler_is_on())
		return;
	follow_fork();
	/* A thread that cancels itself never gets back to our hook. */
	sample_signal_reclaim();
	lock();
	thread = find_own_thread();
	if (thread) {
		store_release(&thread->tid, THREAD_EXPECTED);
		signal_fence();
		rest = unrecorded_time(thread, own_tid);
		count_as_recorded(thread, rest);
		disarm(thread);
	}
	unlock();
	record_unsampled(rest);
}

struct sampled_thread *cpu_sampler_expect_thread(struct thread_start start)
{
	struct sampled_thread *thread;

	/* A child must be noticed while it still has one thread. */
	write_gate_notice_fork(false);
	if (!cpu_sampler_is_on() || recording_is_over())
		return NULL;
	follow_fork();
	thread = sampled_threads_take_place();
	if (thread)
		thread->start = start;
	return thread;
}

void cpu_sampler_cancel_thread(struct sampled_thread *thread)
{
	if (thread)
		store_release(&thread->tid, THREAD_PLACE_FREE);
}

struct thread_start cpu_sampler_enter_thread(struct sampled_thread *thread)
{
	struct thread_start start = thread->start;

	introduce_thread();
	begin_own_thread(thread);
	return start;
}

/* For the threads that have not ended, and those that libc or a system call made by itself. */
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
	struct sampled_thread *thread;

	if (!cpu_sampler_is_on())
		return;
	follow_fork();
	thread = find_own_thread();
	if (thread) {
		replace_perf_event(thread, NULL);
		thread->recorded_until = cpu_time_of_thread(own_tid);
	}
	sample_signal_discard();
	record_rest_of_process();
}

static void arm_unknown_thread(int tid)
{
	struct sampled_thread *thread;

	lock();
	if (!sampled_threads_find(tid) && (thread = sampled_threads_take_place()))
		arm(thread, tid);
	unlock();
}

static void arm_other_threads(void)
{
	long folder = system_call(SYS_openat, (long) AT_FDCWD, "/proc/self/task",
				  (long) (O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	char entries[1024] __attribute__((aligned(8)));
	long size;

	if (folder < 0)
		return;
	while ((size = system_call(SYS_getdents64, folder, entries, sizeof(entries))) > 0) {
		const struct dirent64 *entry;

		for (long at = 0; at < size; at += entry->d_reclen) {
			entry = (const struct dirent64 *) (entries + at);
			if (*entry->d_name != '.')
				arm_unknown_thread(strtol(entry->d_name, NULL, 10));
		}
	}
	system_call(SYS_close, folder);
}

static bool prepare(void)
{
	if (sampled_threads.places)
		return true;
	if (pthread_key_create(&sampler.ending, end_own_thread))
		return false;
	return sampled_threads_map() && !pthread_atfork(NULL, NULL, follow_fork);
}

void cpu_sampler_start(uint32_t frequency)
{
	if (!prepare() || !sample_signal_handle(take_sample)) {
		recording_link_report(OBSTACLE_NO_TIMER);
		return;
	}
	follow_fork();
	cpu_clocks_init();
	sampler.recorded_until = cpu_time_of_process();
	__atomic_store_n(&sampler.period, 1000000000 / frequency, __ATOMIC_SEQ_CST);
	introduce_thread();
	begin_own_thread(sampled_threads_take_place());
	if (!is_single_threaded())
		arm_other_threads();
}

void cpu_sampler_stop(void)
{
	if (!cpu_sampler_is_on())
		return;
	follow_fork();
	lock();
	__atomic_store_n(&sampler.period, 0, __ATOMIC_SEQ_CST);
	for (unsigned i = 0; i < load_acquire(&sampled_threads.count); i++) {
		if (load_acquire(&sampled_threads.places[i].tid) > 0)
			disarm(&sampled_threads.places[i]);
	}
	unlock();
	record_rest_of_process();
}
