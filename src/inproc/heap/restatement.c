#include "inproc/heap/restatement.h"

#include "inproc/heap/sample_events.h"
#include "inproc/provider/announce_api.h"
#include "inproc/support/ticks.h"

/* A session that is run by hand cannot ask. */
#define NANOSECONDS_BETWEEN_UNASKED (60 * UINT64_C(1000000000))

uint32_t restatement_answered;

static uint32_t interval, era, restated_era;
static bool began_late;
static int era_pid;
static int writer_pid; /* while a thread restates. A child may inherit its parent's. */
static uint64_t round_number, last_time;
static const void *last_probes;

/* These are the restating thread's. */
static uint64_t blocks_written;
static bool has_replaced_module;
static void *writers_caller;

void restatement_start(uint32_t new_interval, bool is_late)
{
	interval = new_interval;
	began_late = is_late;
	store_relaxed(&era_pid, recording_link.pid);
	__atomic_add_fetch(&era, 1, __ATOMIC_RELAXED);
}

uint32_t restatement_era(void)
{
	if (unlikely(load_relaxed(&era_pid) != recording_link.pid) &&
	    __atomic_exchange_n(&era_pid, recording_link.pid, __ATOMIC_RELAXED) !=
		    recording_link.pid) {
		began_late = false;
		return __atomic_add_fetch(&era, 1, __ATOMIC_RELAXED);
	}
	return load_relaxed(&era);
}

uint64_t restatement_round(void)
{
	return __atomic_load_n(&round_number, __ATOMIC_SEQ_CST);
}

void restatement_write_one(uintptr_t block, const struct sample *sample, void *caller)
{
	lttng_ust_tracepoint(lttng_ust_callstack_sample, live, (void *) block, sample,
			     sample->stack, monotonic_nanoseconds() - sample->time, caller);
}

/* Two that were loaded at one place displace each other in the reader's map. */
static void tell_module(struct kept_module *module)
{
	for (struct kept_module *other = sample_stacks_first_module(); other; other = other->next) {
		if (other != module && other->start < module->end && module->start < other->end) {
			other->last_told = 0;
			has_replaced_module = true;
		}
	}
	module->last_told = round_number;
	lttng_ust_tracepoint(lttng_ust_callstack_sample, module, module, writers_caller);
}

static void restate_block(uintptr_t block, const struct sample *sample)
{
	if (sample->era != restated_era)
		return;
	for (unsigned i = 0; i < sample->stack->count; i++) {
		struct kept_module *module = sample->stack->modules[i];

		if (module && module->last_told != round_number)
			tell_module(module);
	}
	restatement_write_one(block, sample, writers_caller);
	blocks_written++;
}

static void restate(void *caller)
{
	/* Under record, a process has just announced itself as its era begins. */
	if (restated_era == era || !recording_link.state)
		lttng_ust_callstack_private_announce(false, false);
	restated_era = era;
	blocks_written = 0;
	has_replaced_module = false;
	writers_caller = caller;
	lttng_ust_tracepoint(lttng_ust_callstack_sample, restate_begin, interval, began_late,
			     caller);
	__atomic_add_fetch(&round_number, 1, __ATOMIC_SEQ_CST);
	sample_set_visit(restate_block);
	lttng_ust_tracepoint(lttng_ust_callstack_sample, restate_end, blocks_written, caller);
	if (has_replaced_module)
		lttng_ust_callstack_private_announce(false, false);
}

static const void *listening_probes(void)
{
	return load_relaxed(&lttng_ust_tracepoint_lttng_ust_callstack_sample___live.probes);
}

static bool is_due(void)
{
	if (restatement_era() != load_relaxed(&restated_era) || restatement_is_asked())
		return true;
	return listening_probes() != load_relaxed(&last_probes) ||
	       (!recording_link.state &&
		monotonic_nanoseconds() - load_relaxed(&last_time) > NANOSECONDS_BETWEEN_UNASKED);
}

void restatement_mark_answered(void)
{
	const struct recording_state *state = load_relaxed(&recording_link.state);

	if (state)
		store_relaxed(&restatement_answered, load_relaxed(&state->restatement));
}

void restatement_ask(void)
{
	store_relaxed(&last_probes, NULL);
}

void restatement_write_if_due(void *caller)
{
	if (!is_due() || __atomic_exchange_n(&writer_pid, recording_link.pid, __ATOMIC_ACQUIRE) ==
				 recording_link.pid)
		return;
	if (is_due()) {
		restatement_mark_answered();
		store_relaxed(&last_probes, listening_probes());
		store_relaxed(&last_time, monotonic_nanoseconds());
		if (last_probes)
			restate(caller);
		else
			restated_era = era;
	}
	store_release(&writer_pid, 0);
}
