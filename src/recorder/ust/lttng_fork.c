/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng_fork.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/ust/lttng.h"
#include "recorder/ust/lttng_descriptors.h"
#include "recorder/ust/lttng_name.h"
#include "recorder/ust/lttng_threads.h"

enum {
	MAX_NAPS_FOR_TRACKING = 3 * 1000 * 1000 / NAP_MICROSECONDS,
	MAX_NAPS_FOR_FORK = 2 * 1000 * 1000 / NAP_MICROSECONDS,
};

enum lttng_child_state lttng_child_state;

static bool is_told_by_others;
/* Whether this thread is in a fork of which lttng-ust is notified. */
static THREAD_LOCAL bool is_forking;

static struct {
	int forks, preparations; /* how many are under way */
	bool is_stuck;
} turns;

static void look_for_import(struct dynamic_module *module, const ElfW(Sym) * symbol,
			    uintptr_t *slot, const void *unused)
{
	(void) slot, (void) unused;
	is_told_by_others |= symbol->st_shndx == SHN_UNDEF &&
			     !strcmp(module->strings + symbol->st_name, "lttng_ust_before_fork");
}

static void look_in_module(struct dynamic_module *module, void *unused)
{
	(void) unused;
	dynamic_references_visit(module, look_for_import, NULL);
}

void lttng_fork_find_others(void)
{
	dynamic_modules_visit(look_in_module, NULL);
}

bool lttng_fork_run_between(void (*prepare)(void))
{
	for (int naps = 0;; naps++) {
		bool is_free;

		__atomic_fetch_add(&turns.preparations, 1, __ATOMIC_SEQ_CST);
		is_free = !__atomic_load_n(&turns.forks, __ATOMIC_SEQ_CST);
		if (is_free)
			prepare();
		__atomic_fetch_sub(&turns.preparations, 1, __ATOMIC_RELEASE);
		if (is_free)
			return true;
		if (naps == MAX_NAPS_FOR_FORK || load_relaxed(&turns.is_stuck))
			break;
		nap();
	}
	store_relaxed(&turns.is_stuck, true);
	return false;
}

/* The wait is bounded, because a signal handler may fork during its own thread's preparation. */
static void await_preparations(void)
{
	__atomic_fetch_add(&turns.forks, 1, __ATOMIC_SEQ_CST);
	for (int naps = 0;
	     naps < MAX_NAPS_FOR_FORK && __atomic_load_n(&turns.preparations, __ATOMIC_SEQ_CST);
	     naps++)
		nap();
}

void lttng_fork_begin(struct lttng_fork *fork, bool may_restart)
{
	int saved_errno = errno;

	fork->is_told = false;
	if (!load_acquire(&lttng.provider))
		return;
	write_gate_notice_fork(false);
	/* After the recording, the program's lttng-ust is treated as it would be without us. */
	is_forking = is_told_by_others || (may_restart && !recording_is_over() &&
					   lttng_child_state != CHILD_IS_STRANDED);
	if (is_forking && !is_told_by_others) {
		/*
		 * Fork handlers may allocate. If that were the thread's first event, it would need
		 * a lock that before_fork takes.
		 */
		output_prepare_thread();
		await_preparations();
		lttng.before_fork(&fork->signals);
		fork->is_told = true;
	}
	errno = saved_errno;
}

void lttng_fork_end_in_parent(struct lttng_fork *fork)
{
	int saved_errno = errno;

	is_forking = false;
	if (fork->is_told) {
		lttng.after_fork_parent(&fork->signals);
		store_relaxed(&turns.is_stuck, false);
		__atomic_fetch_sub(&turns.forks, 1, __ATOMIC_RELEASE);
	}
	errno = saved_errno;
}

void lttng_fork_notice_child(void)
{
	turns = (__typeof__(turns)){ 0 };
	if (lttng.provider)
		lttng_child_state = is_forking ? CHILD_IS_IN_HANDLERS : CHILD_IS_STRANDED;
}

static bool is_unanswered(const struct shared_state *state, const struct advance_note *request)
{
	return request->number != NO_NOTE && load_acquire(&state->notes[request->number].is_taken);
}

/* A shared daemon records only the pids that it tracks, so wait until record has added ours. */
static void await_tracking(void)
{
	struct shared_state *state = recording_link_state();
	struct advance_note request = { .number = NO_NOTE };

	if (!state || !recording_link.is_attached)
		return;
	recording_link_foresee(&request, OBSTACLE_AWAITS_TRACKING);
	__atomic_fetch_add(&state->tracking_requests, 1, __ATOMIC_RELEASE);
	for (int naps = 0; is_unanswered(state, &request) && recording_link_state(); naps++) {
		if (naps == MAX_NAPS_FOR_TRACKING) {
			recording_link_report(OBSTACLE_UNTRACKED);
			return;
		}
		nap();
	}
}

/* Signals stay blocked until the end, because a handler's events would have no buffer to go to. */
static void register_child(const sigset_t *signals)
{
	struct descriptor_reserve reserve;
	sigset_t all;

	sigfillset(&all);
	lttng_descriptors_reserve(&reserve);
	lttng.after_fork_child(&all);
	lttng_name_restore();
	lttng_descriptors_release(&reserve);
	lttng_threads_note_start(true);
	lttng_child_state = CHILD_IS_SETTLED;
	output_settle_child();
	lttng_check_session();
	pthread_sigmask(SIG_SETMASK, signals, NULL);
}

void lttng_fork_end_in_child(struct lttng_fork *fork)
{
	int saved_errno = errno;

	if (!is_forking)
		return;
	is_forking = false;
	lttng_child_state = fork->is_told ? CHILD_IS_REGISTERING : CHILD_IS_TOLD_BY_OTHERS;
	await_tracking();
	lttng_name_override();
	if (fork->is_told)
		register_child(&fork->signals);
	lttng_name_restore();
	errno = saved_errno;
}
