/* SPDX-License-Identifier: MIT */
/*
 * Sums plain calls a batch at a time. A report spends most of its time here, so this does only what
 * such a call needs in a plain profile, and must come to the same sums as profile_add.
 */
#include "tool/analyse/heap/heap_parts.h"

enum {
	/* How many calls before its turn a block's bucket is fetched. */
	CALLS_AHEAD = 12
};

bool profile_takes_calls(const struct profile *profile)
{
	const struct trace_info *trace = profile->trace;

	return profile->selector.is_plain && !profile->grouping && !profile->choose_site &&
	       !profile->observer.event && !profile->observer.ledgers &&
	       !profile_follows_growth(profile) && !trace_has(trace, EVENT_SCAN) &&
	       !trace_has(trace, EVENT_FUNCTION_ENTRY) && !trace_has(trace, EVENT_UNSAFE_CALL) &&
	       !trace->health.has_crash;
}

bool profile_takes_calls_of(struct profile *profile, uint32_t stack)
{
	return !(ownership_of(&profile->selector.ownership, stack) &
		 (OWNED_BY_TRACER | IS_THREAD_TABLE));
}

static NOINLINE uint32_t find_site(struct profile *profile, const struct plain_call *call)
{
	struct event event = { 0 };

	event_set_call(&event, call);
	return profile_site(profile, call->stack, &event);
}

static ALWAYS_INLINE struct site *site_of(struct profile *profile, const struct plain_call *call)
{
	uint32_t number =
		profile_first_site(profile, call->stack, call->name, 0) ?: find_site(profile, call);

	return &profile->sites.items[number - 1];
}

static ALWAYS_INLINE void count_release(struct profile *profile, struct heap_thread *own,
					const struct plain_call *call, struct block block)
{
	const struct ledger *ledger = &own->malloc_heap->ledger;

	if (block.address == *own->last_block && block.thread == call->thread->number &&
	    block.account)
		profile->sites.items[ledger->accounts.items[block.account - 1].site - 1]
			.sums[MEASURE_TEMPORARY]++;
	*own->last_block = 0;
	if (unlikely(call->stack) && block.account)
		profile_note_release(profile, &ledger->accounts.items[block.account - 1],
				     block.size, call->stack, call->kind);
}

static ALWAYS_INLINE void add_free(struct profile *profile, struct heap_thread *own,
				   const struct plain_call *call)
{
	struct block block = heap_free(own->malloc_heap, call->address, call->time);

	if (unlikely(!block.address))
		heap_state(profile)->foreign_frees++;
	count_release(profile, own, call, block);
}

static ALWAYS_INLINE void add_allocation(struct profile *profile, struct heap_thread *own,
					 const struct plain_call *call, struct site *site)
{
	struct heap *heap = own->malloc_heap;

	site->sums[MEASURE_ALLOCATIONS]++;
	site->sums[MEASURE_BYTES] += call->size;
	heap->allocations++;
	heap->bytes += call->size;
	if (unlikely(!heap->followed_since))
		heap->followed_since = call->time;
	*own->last_block = call->address;
	heap_allocate(heap,
		      &(struct block){ call->address, call->size,
				       profile_account(profile, heap, site), call->thread->number },
		      call->time);
}

static ALWAYS_INLINE void add_call(struct profile *profile, struct heap_thread *own,
				   const struct plain_call *call, const struct plain_call *upcoming)
{
	struct site *site = site_of(profile, call);

	block_table_prefetch(&own->malloc_heap->blocks, upcoming->address);
	site->sums[MEASURE_EVENTS]++;
	own->last_realloc.old_address = 0;
	if (call->kind == EVENT_FREE) {
		if (likely(call->address))
			add_free(profile, own, call);
		return;
	}
	if (unlikely(call->old_address)) {
		own->last_realloc =
			(struct reallocation){ call->old_address, call->address, call->size };
		if (call->address || !call->size)
			count_release(profile, own, call,
				      heap_free_by_realloc(own->malloc_heap, call->old_address,
							   call->thread->number, call->time));
	}
	if (likely(call->address))
		add_allocation(profile, own, call, site);
	else
		heap_state(profile)->failed_allocations += call->size != 0;
}

void heap_add_calls(struct profile *profile, const struct plain_call *calls, size_t count)
{
	const struct plain_call *last = calls + count - 1;

	for (const struct plain_call *call = calls; call <= last;) {
		const struct thread *thread = call->thread;
		struct heap_thread *own =
			annotation_at(&heap_state(profile)->threads, thread->number);

		if (unlikely(!own->malloc_heap))
			own->malloc_heap = profile_heap(profile, thread->process, 0);
		do
			add_call(profile, own, call,
				 likely(last - call >= CALLS_AHEAD) ? call + CALLS_AHEAD : last);
		while (++call <= last && call->thread == thread);
		annotation_at(&profile->activities, thread->number)->last_time = call[-1].time;
	}
}
