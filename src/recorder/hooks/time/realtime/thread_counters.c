/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/realtime/thread_counters.h"

#include <string.h>

#include "common/format/context_name.h"
#include "common/system/ticks.h"
#include "protocol/events/realtime_events.h"
#include "recorder/hooks/time/cpu/sample_signal.h"
#include "recorder/hooks/time/cpu/signal_stack.h"
#include "recorder/hooks/time/cpu_clocks.h"
#include "recorder/hooks/time/realtime/fault_rings.h"
#include "recorder/hooks/time/realtime/prefault.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/link/tracer_costs.h"
#include "recorder/output/output.h"
#include "recorder/ust/lttng.h"

enum {
	/* In a thread's stat, this many fields lie between its name and its minor faults. */
	FIELDS_BEFORE_FAULTS = 7,
	MOST_CLOCK_READINGS = 16,
	/* Interrupts within a shorter interval than this count as the thread's running time. */
	LONGEST_QUIET_NANOSECONDS = 200 * 1000,
	NANOSECONDS_BETWEEN_READINGS = 1000 * 1000,
};

static bool is_on, is_real_time;
static uint32_t run; /* incremented at each start */
static size_t room_needed;
static int prefaulted_pid; /* the process for which LTTng's buffers have been faulted in */

/* While it is set, the thread's faults are the tracer's, and signal handlers leave it alone. */
static THREAD_LOCAL bool is_busy;
/* For a thread without perf events, the counters just before its current tracepoint. */
static THREAD_LOCAL struct thread_usage *usage_at_tracepoint;

bool thread_counters_are_on(void)
{
	return load_acquire(&is_on) && !write_gate_is_stopped() && !recording_is_over();
}

static void set_busy(bool is_now)
{
	signal_fence();
	is_busy = is_now;
	signal_fence();
}

static void begin_work(struct counter_account *account, const ucontext_t *context)
{
	set_busy(true);
	fault_rings_emit(&account->rings, context);
}

static void end_work(struct counter_account *account)
{
	uint64_t own_faults[2];

	fault_rings_skip(&account->rings, own_faults);
	for (int kind = 0; kind < 2; kind++)
		account->explained.faults[kind] += own_faults[kind];
	set_busy(false);
}

/* For work that faults outside the rings' sight. Call it between begin_work and end_work. */
static void do_excused(struct timed_thread *thread, void (*work)(struct timed_thread *thread))
{
	struct counter_account *account = &thread->counters;
	struct thread_usage before = { 0 };
	uint64_t own_faults[2];

	end_work(account);
	set_busy(true);
	thread_usage_read(&before);
	/* Nested work would excuse its faults a second time. */
	explained_usage = NULL;
	work(thread);
	explained_usage = &account->explained;
	fault_rings_skip(&account->rings, own_faults);
	tracer_costs_excuse_since(&before);
}

static void open_rings(struct timed_thread *thread)
{
	const bool sends_signals = perf_signals_are_usable() && signal_stack_prepare(thread) &&
				   !signal_stack_may_become_fiber(thread);

	/* The kernel writes each signal's frame there, and no sample shows such a fault. */
	if (sends_signals && thread->signal_stack)
		signal_stack_prefault(thread);
	fault_rings_open(&thread->counters.rings, sends_signals);
	if (!load_acquire(&is_on))
		fault_rings_close(&thread->counters.rings);
}

static void renew_rings(struct timed_thread *thread)
{
	fault_rings_open(&thread->counters.rings, true);
	if (!load_acquire(&is_on))
		fault_rings_close(&thread->counters.rings);
}

static void open_account(struct timed_thread *thread)
{
	struct counter_account *account = &thread->counters;
	uint64_t own_faults[2];

	set_busy(true);
	explained_usage = NULL;
	open_rings(thread);
	fault_rings_skip(&account->rings, own_faults);
	thread_usage_read(&account->explained);
	account->cpu_time = cpu_time_of_thread(0);
	account->event_time = 0;
	explained_usage = &account->explained;
	store_release(&account->run, run);
	set_busy(false);
}

/* Returns what the kernel has counted beyond the explained count, which then catches up. */
static uint64_t take_unexplained(uint64_t *explained, uint64_t counted)
{
	const uint64_t rest = counted > *explained ? counted - *explained : 0;

	*explained += rest;
	return rest;
}

static void emit_counters(struct counter_account *account, int tid,
			  const struct thread_usage *usage, unsigned flags)
{
	struct thread_usage *explained = &account->explained;

	if (take_unexplained(&explained->forced_switches, usage->forced_switches))
		flags |= COUNTERS_SHOW_PREEMPTION;
	OUTPUT_NUMBERS(RECORDED_COUNTERS, NULL, tid,
		       take_unexplained(&account->cpu_time, cpu_time_of_thread(tid)),
		       take_unexplained(&explained->faults[0], usage->faults[0]),
		       take_unexplained(&explained->faults[1], usage->faults[1]),
		       take_unexplained(&explained->voluntary_switches, usage->voluntary_switches),
		       flags);
	/* A nap that was excused may not have slept, and must not hide a later sleep. */
	explained->voluntary_switches = usage->voluntary_switches;
}

static bool are_explained(const struct counter_account *account, const struct thread_usage *usage)
{
	const struct thread_usage *explained = &account->explained;

	return usage->faults[0] <= explained->faults[0] &&
	       usage->faults[1] <= explained->faults[1] &&
	       usage->forced_switches == explained->forced_switches &&
	       usage->voluntary_switches == account->at_tracepoint.voluntary_switches;
}

/*
 * A thread that kept its CPU has run since the last event, so the costly CPU clock need not be
 * read. It is still read now and then, or the interrupts would add up and fall on a later interval.
 */
static void emit_unchanged(struct counter_account *account, uint64_t now)
{
	account->cpu_time += now - account->event_time;
	if (now - account->reading_time > NANOSECONDS_BETWEEN_READINGS) {
		account->cpu_time = cpu_time_of_thread(0);
		account->reading_time = now = monotonic_nanoseconds();
	}
	account->event_time = now;
	OUTPUT_NUMBERS(RECORDED_COUNTERS_UNCHANGED, NULL, 0);
}

/* Call it between begin_work and end_work. */
static void emit_own_counters(struct counter_account *account, unsigned flags)
{
	struct thread_usage usage;
	uint64_t now;

	end_work(account);
	set_busy(true);
	if (!thread_usage_read(&usage))
		return;
	now = monotonic_nanoseconds();
	if (!flags && now - account->event_time < LONGEST_QUIET_NANOSECONDS &&
	    are_explained(account, &usage)) {
		emit_unchanged(account, now);
	} else {
		emit_counters(account, 0, &usage, flags);
		account->event_time = account->reading_time = monotonic_nanoseconds();
	}
	account->at_tracepoint = usage;
}

void thread_counters_begin_own_thread(struct timed_thread *thread, bool is_new)
{
	if (!thread || !thread_counters_are_on() || thread->counters.run == run || is_busy)
		return;
	/* A thread that record has stopped may be in the middle of a tracepoint. */
	if (is_real_time && is_new)
		prefault_thread();
	open_account(thread);
	begin_work(&thread->counters, NULL);
	OUTPUT_NUMBERS(RECORDED_COUNTERS, NULL, 0, 0, 0, 0, 0, COUNTERS_ARE_FIRST);
	end_work(&thread->counters);
}

void thread_counters_begin_child(struct timed_thread *thread)
{
	explained_usage = NULL;
	if (thread_counters_are_on())
		open_account(thread);
}

/* Returns the calling thread if it has an account that it may change now, and otherwise NULL. */
static struct timed_thread *accounted_thread(void)
{
	if (!load_acquire(&is_on) || is_busy || write_gate_is_stopped())
		return NULL;
	/* A forked child does not have its parent's rings. */
	time_recording_follow_fork();
	return own_timed_thread && own_timed_thread->counters.run == run ? own_timed_thread : NULL;
}

/* For a thread that libc has created internally, or that existed before the recording. */
static COLD struct timed_thread *begin_unknown_thread(void)
{
	if (!thread_counters_are_on() || is_busy || !is_own_process() || thread_is_lttngs(0))
		return NULL;
	thread_counters_begin_own_thread(time_recording_place_own_thread(), false);
	return accounted_thread();
}

static NOINLINE void take_faults(struct timed_thread *thread, const ucontext_t *context)
{
	struct counter_account *account = &thread->counters;
	int saved_errno = errno;

	begin_work(account, context);
	if (recording_is_over())
		fault_rings_close(&account->rings);
	else if (fault_rings_need_renewal(&account->rings) &&
		 fault_rings_are_open(&account->rings) && (context || is_own_process()))
		do_excused(thread, renew_rings);
	end_work(account);
	errno = saved_errno;
}

static bool take_fault_signal(int code, ucontext_t *context)
{
	struct timed_thread *thread = own_timed_thread;
	struct fault_rings *rings;

	if (code == SI_TIMER || !thread || !thread->counters.rings.sends_signals)
		return false;
	rings = &thread->counters.rings;
	if (!is_busy && thread->counters.run == run && sample_signal_has_room(context, room_needed))
		take_faults(thread, context);
	if (rings->signals_due <= 0 && !fault_rings_have_news(rings))
		return false;
	rings->signals_due--;
	return true;
}

void thread_counters_catch_up(void)
{
	struct timed_thread *thread = accounted_thread() ?: begin_unknown_thread();

	if (thread && fault_rings_have_news(&thread->counters.rings))
		take_faults(thread, NULL);
}

static void prefault_all(struct timed_thread *thread)
{
	(void) thread;
	prefault_process();
}

/* Our event must sort before the tracepoint, even where the clock advances in coarse steps. */
static void await_next_instant(void)
{
	const uint64_t stamp = monotonic_nanoseconds() + (2 << RECORD_TIME_SHIFT);

	for (int i = 0; i < MOST_CLOCK_READINGS && monotonic_nanoseconds() < stamp; i++)
		continue;
}

void thread_counters_before_tracepoint(void)
{
	struct timed_thread *thread = accounted_thread() ?: begin_unknown_thread();
	struct counter_account *account;

	if (!thread || !write_gate_passes())
		return;
	account = &thread->counters;
	begin_work(account, NULL);
	if (unlikely(load_relaxed(&prefaulted_pid) != recording_link.pid)) {
		store_relaxed(&prefaulted_pid, recording_link.pid);
		do_excused(thread, prefault_all);
	}
	emit_own_counters(account, 0);
	usage_at_tracepoint =
		fault_rings_are_open(&account->rings) ? NULL : &account->at_tracepoint;
	await_next_instant();
	end_work(account);
}

/* Without perf events, only the counters can tell which faults the tracepoint itself has caused. */
void thread_counters_after_tracepoint(void)
{
	const struct thread_usage *before = usage_at_tracepoint;
	struct timed_thread *thread = before ? accounted_thread() : NULL;

	usage_at_tracepoint = NULL;
	if (!thread)
		return;
	thread->counters.explained = *before;
	tracer_costs_excuse_since(before);
}

/* A vforked child shares this thread's variables, but has neither its counters nor its events. */
static struct timed_thread *own_running_thread(void)
{
	struct timed_thread *thread = accounted_thread();

	return thread && is_own_process() ? thread : NULL;
}

static void open_silent_rings(struct timed_thread *thread)
{
	fault_rings_open(&thread->counters.rings, false);
}

static void change_rings(void (*change)(struct timed_thread *thread))
{
	struct timed_thread *thread = own_running_thread();
	int saved_errno = errno;

	if (!thread || recording_is_over())
		return;
	begin_work(&thread->counters, NULL);
	do_excused(thread, change);
	end_work(&thread->counters);
	errno = saved_errno;
}

void thread_counters_pause_faults(void)
{
	change_rings(open_silent_rings);
}

void thread_counters_resume_faults(void)
{
	change_rings(open_rings);
}

void thread_counters_end_own_thread(void)
{
	struct timed_thread *thread = own_running_thread();

	if (!thread)
		return;
	begin_work(&thread->counters, NULL);
	emit_own_counters(&thread->counters, COUNTERS_ARE_LAST);
	fault_rings_close(&thread->counters.rings);
	store_release(&thread->counters.run, 0);
	explained_usage = NULL;
	set_busy(false);
	/* A signal that is still pending would kill the new program after an exec. */
	sample_signal_discard();
}

static void take_fault_counts(const char *line, void *data)
{
	struct thread_usage *usage = data;
	const char *at = strrchr(line, ')');

	/* The count of the children's minor faults lies between the two. */
	for (int field = -FIELDS_BEFORE_FAULTS; at && field <= 2; field++) {
		at = strchr(at + 1, ' ');
		if (at && (field == 0 || field == 2))
			usage->faults[field / 2] = leading_number(at + 1);
	}
}

/* Those threads may be changing their accounts, which can only make these figures inexact. */
static void end_other_accounts(void)
{
	for (unsigned i = 0; i < load_acquire(&timed_threads.count); i++) {
		const struct timed_thread *thread = &timed_threads.places[i];
		const int tid = load_acquire(&thread->tid);
		struct thread_usage usage = { 0 };
		struct counter_account copy;

		if (!tid || load_acquire(&thread->counters.run) != run ||
		    !thread_file_visit(tid, "stat", take_fault_counts, &usage) ||
		    !thread_file_visit(tid, "status", thread_usage_take_switches, &usage))
			continue;
		copy = thread->counters;
		emit_counters(&copy, tid, &usage, COUNTERS_ARE_LAST);
	}
}

void thread_counters_end_process(void)
{
	if (!thread_counters_are_on())
		return;
	thread_counters_end_own_thread();
	end_other_accounts();
}

void thread_counters_resume_process(void)
{
	if (is_own_process())
		thread_counters_begin_own_thread(own_timed_thread, false);
}

void thread_counters_start(void)
{
	const struct shared_state *state = recording_link.state;

	cpu_clocks_init();
	sample_signal_handle(SAMPLE_OF_FAULT, take_fault_signal);
	room_needed = ROOM_FOR_POOL;
	if (!NATIVE_WALKER || state->unwinder == CONTEXT_UNWINDER_LIBUNWIND)
		room_needed += MORE_ROOM_FOR_LIBUNWIND;
	is_real_time = state->wants_realtime;
	prefaulted_pid = 0;
	if (is_real_time) {
		prefault_process();
		/* Otherwise LTTng maps its buffers later, and the first tracepoint faults them in.
		 */
		if (lttng.provider && !recording_link.is_attached)
			prefaulted_pid = recording_link.pid;
	}
	lttng_own_write_watcher = thread_counters_after_tracepoint;
	run++;
	store_release(&is_on, true);
}

void thread_counters_stop(void)
{
	if (!load_acquire(&is_on))
		return;
	thread_counters_end_process();
	__atomic_store_n(&is_on, false, __ATOMIC_SEQ_CST);
	store_relaxed(&tracer_prefaults, false);
	for (unsigned i = 0; i < load_acquire(&timed_threads.count); i++)
		fault_rings_abandon(&timed_threads.places[i].counters.rings);
}
