/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/time/waits/waits.h"

#include <string.h>
#include <sys/param.h>

#include "common/format/stack_text.h"
#include "common/system/ticks.h"
#include "protocol/events/wait_account.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"

enum {
	/* Reading the counters before every call would cost more than many of the calls do. */
	COUNTERS_STAY_FRESH_NANOSECONDS = 50 * 1000,
	/* No thread can go to sleep and wake up in less time. */
	SHORTEST_SLEEP_NANOSECONDS = 1500,
	/* If the process is killed, each thread's time since its last account event is unknown. */
	NANOSECONDS_BETWEEN_ACCOUNTS = 100 * 1000 * 1000,
	/* After more context switches, a wait that ended unseen cannot have been the only sleep. */
	MOST_SWITCHES_OF_ONE_WAIT = 4,
	/*
	 * The most context switches that ptrace causes as record releases a thread and stops it
	 * again.
	 */
	MOST_SWITCHES_BY_PTRACE = 28,
};

static uint64_t min_wait;
static bool is_on;
static uint32_t run; /* incremented at each start */

/* While a thread changes its account, a signal handler's calls are not timed. */
static THREAD_LOCAL bool is_busy;

void waits_start(uint64_t nanoseconds)
{
	run++;
	min_wait = nanoseconds;
	store_release(&is_on, true);
}

uint64_t waits_threshold(void)
{
	return load_relaxed(&min_wait);
}

bool waits_are_on(void)
{
	return load_acquire(&is_on) && !write_gate_is_stopped() && !recording_is_over();
}

static void set_busy(bool is_now)
{
	signal_fence();
	is_busy = is_now;
	signal_fence();
}

static void tell(struct wait_account *account, int tid, struct found_sleep sleep, unsigned flags)
{
	account->told = account->meter.checked;
	OUTPUT_NUMBERS(RECORDED_WAIT_ACCOUNT, NULL, tid, sleep.duration,
		       sleep.duration ? account->told - sleep.since : 0, flags);
}

static int tid_unless_own(const struct timed_thread *thread)
{
	return thread == own_timed_thread ? 0 : thread->tid;
}

static void open_account(struct timed_thread *thread, uint64_t most_delay)
{
	struct wait_account *account = &thread->waits;

	*account = (struct wait_account){ 0 };
	sleep_meter_start(&account->meter, tid_unless_own(thread), monotonic_nanoseconds(),
			  most_delay);
	store_release(&account->run, run);
}

void waits_begin_thread(struct timed_thread *thread, uint64_t most_delay)
{
	if (!thread || !waits_are_on() || thread->waits.run == run)
		return;
	set_busy(true);
	open_account(thread, most_delay);
	tell(&thread->waits, tid_unless_own(thread), (struct found_sleep){ 0 }, 0);
	set_busy(false);
}

void waits_begin_child(struct timed_thread *thread)
{
	if (waits_are_on())
		open_account(thread, 0);
}

static struct recorded_event beginning_of(const struct open_wait *open, int tid, uint64_t age)
{
	return (struct recorded_event){ .type = RECORDED_WAIT_BEGIN,
					.numbers = { open->object, age, tid },
					.text = open->call };
}

/*
 * Brings an account up to date, and emits it if needed. This also closes any open wait, which is
 * either over or as long as the trace will show it. An open wait of the calling thread has ended
 * without passing its hook, or a signal handler has interrupted it.
 */
static void settle(struct timed_thread *thread, uint64_t now, unsigned flags, bool is_still_waiting)
{
	struct wait_account *account = &thread->waits;
	const struct open_wait open = account->open;
	const int tid = tid_unless_own(thread);
	bool is_news = flags || now - account->told >= NANOSECONDS_BETWEEN_ACCOUNTS;
	struct found_sleep sleep;

	if (!sleep_meter_check(&account->meter, tid, now, waits_threshold(), &sleep))
		return;
	account->open.start = 0;
	if (open.start && sleep.duration &&
	    (sleep.switches <=
		     MOST_SWITCHES_OF_ONE_WAIT + (open.is_adopted ? MOST_SWITCHES_BY_PTRACE : 0U) ||
	     (is_still_waiting && !open.is_adopted))) {
		const struct recorded_event beginning = beginning_of(&open, tid, now - open.start);

		output_publish_draft(open.draft, &beginning);
		flags |= ACCOUNT_IS_OF_WAIT;
	} else if (open.start && !tid) {
		is_news |= !output_withdraw_draft(open.draft);
	}
	if (is_news || sleep.duration)
		tell(account, tid, sleep, flags);
}

/*
 * A vforked child shares this thread's variables but has its own counters, so it must not settle.
 */
static void check(struct timed_thread *thread, uint64_t now)
{
	struct wait_account *account = &thread->waits;

	if (!account->open.start) {
		if (now - account->meter.checked <=
		    MIN(COUNTERS_STAY_FRESH_NANOSECONDS, waits_threshold()))
			return;
		if (now - account->told < NANOSECONDS_BETWEEN_ACCOUNTS &&
		    sleep_meter_is_unchanged(&account->meter, now))
			return;
	}
	if (is_own_process())
		settle(thread, now, 0, false);
}

static struct timed_thread *accounted_thread(void)
{
	struct timed_thread *thread = own_timed_thread;

	return likely(thread && thread->waits.run == run) ? thread : NULL;
}

/* For a thread that libc has created internally, or that existed before the recording. */
static COLD struct timed_thread *begin_unknown_thread(void)
{
	if (!is_own_process() || thread_is_lttngs(0))
		return NULL;
	waits_begin_thread(time_recording_place_own_thread(), monotonic_nanoseconds());
	return accounted_thread();
}

/* Returns the calling thread, or NULL if it may not change its account now. */
static ALWAYS_INLINE struct timed_thread *thread_to_check(void)
{
	/* Otherwise a forked child would add its wait to its parent's account. */
	time_recording_follow_fork();
	if (is_busy || !write_gate_passes())
		return NULL;
	return accounted_thread() ?: begin_unknown_thread();
}

void waits_check(void)
{
	struct timed_thread *thread = waits_are_on() ? thread_to_check() : NULL;

	if (!thread)
		return;
	set_busy(true);
	check(thread, monotonic_nanoseconds());
	set_busy(false);
}

void waits_notice_jump(void)
{
	is_busy = false;
	if (accounted_thread() && own_timed_thread->waits.open.start)
		waits_check();
}

static ALWAYS_INLINE void open_wait(struct wait_account *account, const struct wait *wait)
{
	struct open_wait open = { wait->start, wait->call, wait->object, 0, false };
	const struct recorded_event beginning = beginning_of(&open, 0, 0);

	open.draft = output_draft_event(&beginning, wait->caller);
	account->open = open;
}

struct wait wait_begin(const char *call, uintptr_t object, void *caller)
{
	struct wait wait = { 0, call, object, caller };
	struct timed_thread *thread;

	if (!waits_are_on())
		return wait;
	if (is_tracer_code(caller))
		return (struct wait){ .start = accounted_thread() ? monotonic_nanoseconds() : 0 };
	if (!(thread = thread_to_check()))
		return wait;
	set_busy(true);
	wait.start = monotonic_nanoseconds();
	check(thread, wait.start);
	open_wait(&thread->waits, &wait);
	set_busy(false);
	return wait;
}

/* A slow call is a wait only if the thread slept. It may instead have been busy or preempted. */
static void close_wait(struct wait_account *account, const struct wait *wait, uint64_t now)
{
	/*
	 * If a signal handler interrupted the call, the time before that is already accounted for.
	 */
	const uint64_t duration = now - MAX(wait->start, MIN(account->meter.checked, now));
	const bool is_withdrawn =
		!account->open.start || output_withdraw_draft(account->open.draft);

	account->open.start = 0;
	if (duration >= SHORTEST_SLEEP_NANOSECONDS && sleep_meter_pass_call(&account->meter, now) &&
	    duration >= waits_threshold()) {
		account->told = now;
		output_event(&(struct recorded_event){ .type = RECORDED_WAIT,
						       .numbers = { wait->object, duration },
						       .text = wait->call },
			     wait->caller);
	} else if (!is_withdrawn) {
		tell(account, 0, (struct found_sleep){ 0 }, 0);
	}
}

void wait_end(const struct wait *wait)
{
	struct timed_thread *thread = wait->start && waits_are_on() ? accounted_thread() : NULL;

	if (thread && !wait->caller) {
		thread->waits.meter.excused += monotonic_nanoseconds() - wait->start;
	} else if (thread && write_gate_passes()) {
		/*
		 * If the gate is shut, another thread is ending the process, and must find the wait
		 * open.
		 */
		set_busy(true);
		close_wait(&thread->waits, wait, monotonic_nanoseconds());
		set_busy(false);
	}
}

void waits_adopt_call(const char *call)
{
	struct timed_thread *thread;
	struct wait_account *account;

	if (!waits_are_on() || is_busy || !(thread = accounted_thread() ?: begin_unknown_thread()))
		return;
	account = &thread->waits;
	if (!*call || account->open.start)
		return;
	set_busy(true);
	memcpy(account->adopted_call, call, strnlen(call, sizeof(account->adopted_call) - 1));
	open_wait(account, &(struct wait){ account->meter.checked, account->adopted_call, 0,
					   (void *) STACK_ADDRESS_SIGNAL });
	account->open.is_adopted = true;
	/* This comes last, because under ptrace each system call counts as a context switch. */
	sleep_meter_start(&account->meter, 0, monotonic_nanoseconds(),
			  account->meter.most_delay + 1);
	account->open.start = account->meter.checked;
	set_busy(false);
}

void waits_end_own_thread(bool is_held)
{
	struct timed_thread *thread = waits_are_on() ? accounted_thread() : NULL;

	if (!thread || is_busy)
		return;
	set_busy(true);
	settle(thread, monotonic_nanoseconds(), ACCOUNT_IS_LAST, is_held);
	thread->waits.run = 0;
	set_busy(false);
}

/* Other threads may be changing their accounts, which can only make these figures inexact. */
static void settle_all(void)
{
	set_busy(true);
	for (unsigned i = 0; i < load_acquire(&timed_threads.count); i++) {
		struct timed_thread *thread = &timed_threads.places[i];
		struct timed_thread copy = *thread;

		if (copy.waits.run == run && copy.tid)
			settle(thread == own_timed_thread ? thread : &copy, monotonic_nanoseconds(),
			       ACCOUNT_IS_LAST, thread != own_timed_thread);
	}
	set_busy(false);
}

void waits_end_process(void)
{
	if (!waits_are_on())
		return;
	time_recording_follow_fork();
	settle_all();
}

/* is_on is cleared first, so that no thread begins a wait whose end would not be recorded. */
void waits_stop(void)
{
	const bool was_on = waits_are_on();

	store_relaxed(&is_on, false);
	if (was_on)
		settle_all();
}
