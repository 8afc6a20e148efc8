/* SPDX-License-Identifier: MIT */
/* Implements the event functions of output.h for the recorder: each event becomes a pool record. */
#include "recorder/hooks/heap/restatement.h"
#include "recorder/output/output.h"
#include "recorder/pool/slab_writer.h"
#include "recorder/pool/stack_numbers.h"

static NOINLINE uint32_t number_of_caller(void *caller)
{
	ARCH_FRAME_HERE(start);

	return stack_number(start, (uintptr_t) caller);
}

static NOINLINE void write_long_call(enum heap_event event, uintptr_t block, uintptr_t size,
				     uintptr_t extra, int error, uint32_t stack)
{
	struct held_slab held = slab_hold(RECORD_LONGEST_CALL);
	uint64_t *out;

	if (unlikely(!held.slab))
		return;
	out = slab_next_word(held);
	out[0] = slab_stamp(held, event | RECORD_IS_LONG);
	out[1] = block;
	out[2] = size;
	out[3] = extra;
	out[4] = (uint64_t) (uint32_t) error << 32 | stack;
	slab_release(held, RECORD_LONGEST_CALL);
}

void output_allocation(enum heap_event event, uintptr_t block, uintptr_t size, uintptr_t extra,
		       int error, void *caller)
{
	ARCH_FRAME_HERE(start);
	struct held_slab held;
	uint32_t stack;
	uint64_t *out;

	if (unlikely(!write_gate_passes()))
		return;
	stack = stack_number(start, (uintptr_t) caller);
	if (heap_event_has_extra(event) ||
	    unlikely((uint64_t) size >> (64 - RECORD_SIZE_AT) || stack >> RECORD_SIZE_AT)) {
		write_long_call(event, block, size, extra, error, stack);
		return;
	}
	held = slab_hold(3);
	if (unlikely(!held.slab))
		return;
	out = slab_next_word(held);
	out[0] = slab_stamp(held, event);
	out[1] = block;
	out[2] = (uint64_t) size << RECORD_SIZE_AT | stack;
	slab_release(held, 3);
}

void output_free(enum heap_event event, uintptr_t block, void *caller)
{
	struct held_slab held;
	uint64_t *out;

	if (unlikely(!write_gate_passes()))
		return;
	if (unlikely(recording_link.state->wants_free_stacks)) {
		write_long_call(event, block, 0, 0, 0, number_of_caller(caller));
		return;
	}
	held = slab_hold(2);
	if (unlikely(!held.slab))
		return;
	out = slab_next_word(held);
	out[0] = slab_stamp(held, event);
	out[1] = block;
	slab_release(held, 2);
}

/* Time, descriptor and scan events need no check here: their hooks emit nothing unless started. */
bool output_wants(enum recorded_type type)
{
	const struct shared_state *state = recording_link_state();

	if (!state)
		return false;
	/*
	 * A thread that is never joined leaks a block, but sampling would seldom pick that block.
	 */
	if (type == RECORDED_THREAD_CREATE || type == RECORDED_THREAD_RELEASE)
		return state->wants_heap && !state->sample_bytes;
	return state->wants_mappings || type < RECORDED_MMAP || type > RECORDED_MREMAP;
}

static bool needs_stack(enum recorded_type type)
{
	if (type == RECORDED_THREAD_RELEASE || type == RECORDED_SAMPLE_FREE)
		return recording_link.state->wants_free_stacks;
	return recorded_descriptions[type].has_stack;
}

void output_event(const struct recorded_event *event, void *caller)
{
	if (output_wants(event->type) && write_gate_passes())
		slab_write_event(event, needs_stack(event->type) ? number_of_caller(caller) : 0);
}

uint64_t output_draft_event(const struct recorded_event *event, void *caller)
{
	return write_gate_passes() ? slab_write_event(event, number_of_caller(caller)) : 0;
}

bool output_withdraw_draft(uint64_t draft)
{
	return slab_withdraw(draft);
}

void output_publish_draft(uint64_t draft, const struct recorded_event *event)
{
	(void) draft, (void) event;
}

void restatement_prepare(void)
{
}

void restatement_write_if_due(void *caller)
{
	static uint32_t restated_generation;
	const uint32_t generation = restatement_generation();

	restatement_mark_answered();
	if (load_relaxed(&restated_generation) == generation ||
	    __atomic_exchange_n(&restated_generation, generation, __ATOMIC_RELAXED) == generation)
		return;
	OUTPUT_NUMBERS(RECORDED_RESTATE_BEGIN, caller, restatement.interval,
		       restatement.began_late);
	OUTPUT_NUMBERS(RECORDED_RESTATE_END, caller, 0);
}

bool restatement_write_allocation(uintptr_t block, struct sample *sample, void *caller)
{
	sample->stack = number_of_caller(caller);
	slab_write_event(
		&(struct recorded_event){ .type = RECORDED_SAMPLE_ALLOC,
					  .numbers = { sample->size, block, sample->interval } },
		sample->stack);
	return true;
}

uint64_t restatement_round(void)
{
	return 0;
}

void restatement_write_one(uintptr_t block, const struct sample *sample, void *caller)
{
	(void) caller;
	slab_write_event(
		&(struct recorded_event){ .type = RECORDED_SAMPLE_LIVE,
					  .numbers = { sample->size, block, sample->interval,
						       monotonic_nanoseconds() - sample->time,
						       sample->tid } },
		sample->stack);
}
