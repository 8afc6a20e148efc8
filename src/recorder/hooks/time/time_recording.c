/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/time_recording.h"

#include <fcntl.h>
#include <pthread.h>

#include "common/system/numbered_entries.h"
#include "common/system/ticks.h"
#include "recorder/hooks/time/cpu/cpu_sampler.h"
#include "recorder/hooks/time/cpu/sample_signal.h"
#include "recorder/hooks/time/cpu/signal_stack.h"
#include "recorder/hooks/time/realtime/fault_rings.h"
#include "recorder/hooks/time/realtime/thread_counters.h"
#include "recorder/hooks/time/waits/lock_holders.h"
#include "recorder/link/tracer_costs.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/ust/lttng.h"

enum {
	/* For a pthread key from this number on, pthread_setspecific allocates. */
	KEYS_IN_DESCRIPTOR = 32
};

static int timed_pid;
static pthread_key_t ending;

static bool time_recording_is_on(void)
{
	return cpu_sampler_is_on() || waits_are_on() || thread_counters_are_on();
}

struct timed_thread *time_recording_place_own_thread(void)
{
	int tid;

	if (own_timed_thread)
		return own_timed_thread;
	tid = system_call(SYS_gettid);
	own_timed_thread = (recording_link.is_attached ? timed_threads_find(tid) : NULL)
				   ?: timed_threads_take_place();
	if (!own_timed_thread) {
		recording_link_report(OBSTACLE_TOO_MANY_THREADS);
		return NULL;
	}
	store_release(&own_timed_thread->tid, tid);
	if (ending < KEYS_IN_DESCRIPTOR)
		pthread_setspecific(ending, &ending);
	return own_timed_thread;
}

/* A child inherits neither timers nor perf events, and its clocks and counters start at 0. */
void time_recording_follow_fork(void)
{
	if (load_relaxed(&gate->position) == GATE_FORKED)
		write_gate_notice_fork(false);
	if (timed_pid == recording_link.pid)
		return;
	timed_pid = recording_link.pid;
	timed_threads_forget_others();
	lock_holders_forget_parent();
	explained_usage = NULL;
	if (!time_recording_is_on() || !time_recording_place_own_thread())
		return;
	store_release(&own_timed_thread->tid, timed_pid);
	cpu_sampler_begin_child(own_timed_thread);
	waits_begin_child(own_timed_thread);
	thread_counters_begin_child(own_timed_thread);
}

static void end_own_thread(void *unused)
{
	struct timed_thread *thread;

	(void) unused;
	if (write_gate_is_stopped())
		return;
	time_recording_follow_fork();
	if (!(thread = own_timed_thread))
		return;
	waits_end_own_thread(false);
	/* A thread that cancels itself never returns to our pthread_cancel hook. */
	sample_signal_reclaim();
	thread_counters_end_own_thread();
	explained_usage = NULL;
	own_timed_thread = NULL;
	signal_fence();
	cpu_sampler_end_own_thread(thread);
	if (!thread->signal_stack || signal_stack_remove(thread))
		timed_threads_release(thread);
}

struct timed_thread *time_recording_expect_thread(struct thread_start start, const void *creator)
{
	struct timed_thread *thread;

	/* A child must be noticed while it still has one thread. */
	write_gate_notice_fork(false);
	if (!time_recording_is_on() || recording_is_over())
		return NULL;
	time_recording_follow_fork();
	thread = timed_threads_take_place();
	if (thread) {
		thread->start = start;
		thread->creation_time = is_tracer_code(creator) ? 0 : monotonic_nanoseconds();
	}
	return thread;
}

void time_recording_cancel_thread(struct timed_thread *thread)
{
	if (thread)
		timed_threads_release(thread);
}

struct thread_start time_recording_enter_thread(struct timed_thread *thread)
{
	store_release(&thread->tid, system_call(SYS_gettid));
	own_timed_thread = thread;
	cpu_sampler_enter_thread(thread, false);
	if (thread->creation_time) {
		waits_begin_thread(thread, monotonic_nanoseconds() - thread->creation_time + 1);
		thread_counters_begin_own_thread(thread, true);
	}
	pthread_setspecific(ending, &ending);
	return thread->start;
}

/* A thread whose start we did not see may end without running our key's destructor. */
static void release_ended_threads(void)
{
	for (unsigned i = 0; i < load_acquire(&timed_threads.count); i++) {
		struct timed_thread *thread = &timed_threads.places[i];
		int tid = load_acquire(&thread->tid);

		if (tid && system_call(SYS_tgkill, (long) timed_pid, (long) tid, 0L) == -ESRCH &&
		    __atomic_compare_exchange_n(&thread->tid, &tid, 0, false, __ATOMIC_ACQUIRE,
						__ATOMIC_RELAXED)) {
			fault_rings_close(&thread->counters.rings);
			timed_threads_release(thread);
		}
	}
}

static bool prepare(void)
{
	if (timed_threads.places)
		return true;
	timed_pid = recording_link.pid;
	return !pthread_key_create(&ending, end_own_thread) && timed_threads_map() &&
	       !pthread_atfork(NULL, NULL, time_recording_follow_fork);
}

static void list_thread(long directory, const char *name, long tid, void *unused)
{
	struct timed_thread *thread;

	(void) directory, (void) name, (void) unused;
	if (tid == own_timed_thread->tid || thread_is_lttngs((int) tid))
		return;
	thread = timed_threads_find((int) tid) ?: timed_threads_take_place();
	if (thread)
		store_release(&thread->tid, (int) tid);
	waits_begin_thread(thread, 0);
}

/* A thread that is already blocked might otherwise never reach a hook. */
static void open_accounts_of_others(void)
{
	const long directory = system_call(SYS_openat, (long) AT_FDCWD, "/proc/self/task",
					   (long) (O_RDONLY | O_DIRECTORY | O_CLOEXEC));

	if (directory < 0)
		return;
	numbered_entries_visit(directory, list_thread, NULL);
	system_call(SYS_close, directory);
}

static void check_before_tracepoint(void)
{
	waits_check();
	thread_counters_before_tracepoint();
}

static void start_waits(uint64_t min_wait)
{
	waits_start(min_wait);
	/* In a process with several threads, this runs on a thread that record has created. */
	if (own_timed_thread->tid == timed_pid)
		waits_begin_thread(own_timed_thread, 0);
	if (recording_link.is_attached)
		open_accounts_of_others();
}

void time_recording_start(void)
{
	const struct shared_state *state = recording_link.state;

	if (!state || (!state->cpu_frequency && !state->min_wait && !state->wants_faults) ||
	    !write_gate_passes())
		return;
	if (state->cpu_frequency || state->min_wait)
		OUTPUT_NUMBERS(RECORDED_TIME_SETTINGS, NULL, state->cpu_frequency, state->min_wait);
	if (!prepare()) {
		recording_link_report(OBSTACLE_TOO_MANY_THREADS);
		return;
	}
	time_recording_follow_fork();
	release_ended_threads();
	if (!time_recording_place_own_thread())
		return;
	pthread_setspecific(ending, &ending);
	if (state->min_wait)
		start_waits(state->min_wait);
	if (state->cpu_frequency)
		cpu_sampler_start(state->cpu_frequency);
	if (state->wants_faults)
		thread_counters_start();
	if (own_timed_thread->tid == timed_pid)
		thread_counters_begin_own_thread(own_timed_thread, !recording_link.is_attached);
	if (state->min_wait || state->wants_faults)
		lttng_own_event_watcher = check_before_tracepoint;
}

void time_recording_stop(void)
{
	thread_counters_stop();
	waits_stop();
	cpu_sampler_stop();
}

void time_recording_end_process(void)
{
	thread_counters_end_process();
	waits_end_process();
	cpu_sampler_end_process();
}
