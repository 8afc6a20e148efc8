/* SPDX-License-Identifier: MIT */
/*
 * Implements restatement.h for the preload library. There is no packer that has seen every sample,
 * so the process lists its live samples itself.
 */
#include "recorder/hooks/heap/restatement.h"

#include <errno.h>
#include <lttng/urcu/urcu-ust.h>
#include <lttng/ust-events.h>
#include <stdlib.h>

#include "common/system/ticks.h"
#include "recorder/tracepoints/event_guard.h"
#include "recorder/tracepoints/sample_events.h"
#include "recorder/ust/lttng.h"

#define SAMPLE_TRACEPOINT(name) lttng_ust_tracepoint_lttng_ust_callstack_sample___##name

/* A session by hand cannot request a restatement, so one is emitted at this interval. */
#define NANOSECONDS_BETWEEN_UNASKED (60 * UINT64_C(1000000000))

static uint32_t restated_generation;
/* Set while a thread restates. It is a pid, so that a child can ignore an inherited value. */
static int writer_pid;
static uint64_t round_number, last_time;
static const void *last_probes;

/* Only the restating thread uses these. */
static uint64_t blocks_written;
static bool has_replaced_module;
static void *writers_caller;

uint64_t restatement_round(void)
{
	return __atomic_load_n(&round_number, __ATOMIC_SEQ_CST);
}

static const struct stored_stack *stack_of(const struct sample *sample)
{
	return (const struct stored_stack *) sample->stack;
}

void restatement_write_one(uintptr_t block, const struct sample *sample, void *caller)
{
	FIRE(caller, lttng_ust_callstack_sample, live, (void *) block, sample, stack_of(sample),
	     monotonic_nanoseconds() - sample->time);
}

/*
 * Emits a module. In the reader's map it replaces any module that was loaded at the same addresses,
 * so those must be emitted again before their next use.
 */
static void tell_module(struct copied_module *module)
{
	for (struct copied_module *other = sample_stacks_first_module(); other;
	     other = other->next) {
		if (other != module && other->loaded.start < module->loaded.end &&
		    module->loaded.start < other->loaded.end) {
			other->last_told = 0;
			has_replaced_module = true;
		}
	}
	module->last_told = round_number;
	FIRE(writers_caller, lttng_ust_callstack_sample, module, module);
}

static void restate_block(uintptr_t block, const struct sample *sample)
{
	if (sample->generation != restated_generation)
		return;
	for (unsigned i = 0; i < stack_of(sample)->count; i++) {
		struct copied_module *module = stack_of(sample)->modules[i];

		if (module && module->last_told != round_number)
			tell_module(module);
	}
	restatement_write_one(block, sample, writers_caller);
	blocks_written++;
}

static void restate(void *caller)
{
	/* Under record, the process event has just been emitted if this is a new generation. */
	if (restated_generation == restatement_generation() || !recording_link.state)
		lttng.provider->announce(false, false);
	restated_generation = restatement_generation();
	blocks_written = 0;
	has_replaced_module = false;
	writers_caller = caller;
	FIRE(caller, lttng_ust_callstack_sample, restate_begin, restatement.interval,
	     restatement.began_late);
	__atomic_add_fetch(&round_number, 1, __ATOMIC_SEQ_CST);
	sample_set_visit(restate_block);
	FIRE(caller, lttng_ust_callstack_sample, restate_end, blocks_written);
	if (has_replaced_module)
		lttng.provider->announce(false, false);
}

static const void *listening_probes(void)
{
	return load_relaxed(&SAMPLE_TRACEPOINT(live).probes);
}

static bool is_due(void)
{
	if (restatement_generation() != load_relaxed(&restated_generation) ||
	    restatement_is_asked())
		return true;
	return listening_probes() != load_relaxed(&last_probes) ||
	       (!recording_link.state &&
		monotonic_nanoseconds() - load_relaxed(&last_time) > NANOSECONDS_BETWEEN_UNASKED);
}

void restatement_write_if_due(void *caller)
{
	if (!is_due() || !event_guard_admits(caller) ||
	    __atomic_exchange_n(&writer_pid, recording_link.pid, __ATOMIC_ACQUIRE) ==
		    recording_link.pid)
		return;
	if (is_due()) {
		restatement_mark_answered();
		store_relaxed(&last_probes, listening_probes());
		store_relaxed(&last_time, monotonic_nanoseconds());
		if (last_probes)
			restate(caller);
		else
			restated_generation = restatement_generation();
	}
	store_release(&writer_pid, 0);
}

/*
 * The last snapshot is taken after the process has ended, when it can no longer be asked to
 * restate.
 */
static void restate_at_exit(void)
{
	int saved_errno = errno;

	if ((!recording_link.state || recording_link.state->is_lossy) && write_gate_passes()) {
		store_relaxed(&last_probes, NULL);
		restatement_write_if_due(__builtin_return_address(0));
	}
	errno = saved_errno;
}

void restatement_prepare(void)
{
	atexit(restate_at_exit);
}

static bool has_filter(void)
{
	bool found = false;

	lttng_ust_urcu_read_lock();
	for (const struct lttng_ust_tracepoint_probe *probe =
		     load_acquire(&SAMPLE_TRACEPOINT(alloc).probes);
	     probe && probe->func; probe++)
		found |= ((const struct lttng_ust_event_common *) probe->data)->eval_filter;
	lttng_ust_urcu_read_unlock();
	return found;
}

bool restatement_write_allocation(uintptr_t block, struct sample *sample, void *caller)
{
	if (!event_guard_admits(caller))
		return false;
	has_written_event = false;
	FIRE(caller, lttng_ust_callstack_sample, alloc, sample->size, (void *) block,
	     sample->interval);
	/* A sample that the session's filter rejected must not appear in a restatement either. */
	if (!has_written_event && has_filter())
		return false;
	sample->stack = (uintptr_t) sample_stacks_store(caller);
	return true;
}
