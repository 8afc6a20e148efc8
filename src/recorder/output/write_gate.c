/* SPDX-License-Identifier: MIT */
#include "recorder/output/write_gate.h"

#include <sys/mman.h>

#include "common/system/system.h"

enum {
	/* The wait is bounded: a writer may stay in a signal handler, or longjmp out of it. */
	MAX_NAPS = 1000 * 1000 / NAP_MICROSECONDS,
};

static struct gate spare_gate = { .position = GATE_SHUT };
struct gate *gate = &spare_gate;

static void (*after_fork)(void);
static bool is_stopped;

THREAD_LOCAL bool holds_gate;
THREAD_LOCAL int own_events_inside;

void write_gate_init(void (*in_child)(void))
{
	struct gate *wiped = pages_map(sizeof(*wiped));

	after_fork = in_child;
	if (!wiped)
		return;
	system_call(SYS_madvise, wiped, sizeof(*wiped), MADV_WIPEONFORK);
	wiped->position = GATE_SHUT;
	gate = wiped;
}

/*
 * A child that shares our memory may have no thread-local storage, as in Chromium, and so no errno.
 */
bool is_own_process(void)
{
	write_gate_notice_fork(false);
	return !is_stopped && getpid() == recording_link.pid;
}

void write_gate_notice_fork(bool is_certain)
{
	int position = GATE_FORKED;

	if (is_certain && !is_stopped && system_call(SYS_getpid) != recording_link.pid)
		*gate = (struct gate){ 0 };
	if (!__atomic_compare_exchange_n(&gate->position, &position,
					 is_stopped ? GATE_STOPPED : GATE_OPEN, false,
					 __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
	    is_stopped)
		return;
	holds_gate = false;
	own_events_inside = 0;
	recording_link_begin_child();
	after_fork();
}

COLD bool write_gate_passes_slowly(void)
{
	write_gate_notice_fork(false);
	/*
	 * A thread that is already inside an event must go on, because the closing thread waits for
	 * it.
	 */
	while (load_relaxed(&gate->position) == GATE_PAUSED && !holds_gate && !own_events_inside)
		nap();
	return load_relaxed(&gate->position) == GATE_SHUT ? holds_gate : !write_gate_is_stopped();
}

static bool are_others_inside(void)
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(gate->inside); i++)
		count += __atomic_load_n(&gate->inside[i].count, __ATOMIC_SEQ_CST);
	return count > own_events_inside;
}

void write_gate_close(enum gate_position position)
{
	holds_gate = true;
	__atomic_store_n(&gate->position, position, __ATOMIC_SEQ_CST);
	for (int naps = 0; naps < MAX_NAPS && are_others_inside(); naps++)
		nap();
}

void write_gate_reopen(void)
{
	store_relaxed(&gate->position, is_stopped ? GATE_STOPPED : GATE_OPEN);
	holds_gate = false;
}

void write_gate_stop(void)
{
	is_stopped = true;
	write_gate_close(GATE_STOPPED);
}
