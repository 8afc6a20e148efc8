/* SPDX-License-Identifier: MIT */
/* Follows allocations, frees and joinable threads, one event at a time. */
#include <math.h>

#include "tool/analyse/heap/heap_parts.h"

/* In 2^32 parts. Its multiples fall more evenly between 0 and 1 than those of any other. */
#define GOLDEN_FRACTION 0x9e3779b9U

struct heap *profile_heap(struct profile *profile, const struct process *process, uint32_t name)
{
	struct heap_state *state = heap_state(profile);
	uint32_t *number =
		hash_map_slot(&state->heaps_by_key, hash_pair_key(process->number, name));

	if (!*number) {
		struct heap *heap = xcalloc(1, sizeof(*heap));

		heap->process = process;
		heap->name = name;
		heap->ledger.max_points = profile->observer.heap_points;
		heap->ledger.observer = profile->observer.ledgers;
		vector_push(&state->heaps, heap);
		*number = heap->number = state->heaps.count;
	}
	return state->heaps.items[*number - 1];
}

/* A sign of -1 takes it back. */
static void count_variance(struct profile *profile, uint32_t site, enum quantity measure,
			   int64_t amount, float miss, int sign)
{
	if (unlikely(miss > 0))
		annotation_at(&profile->variances, site)->of[measure] +=
			sign * sample_variance(amount, miss);
}

static NOINLINE void note_growth(struct profile *profile, const struct heap *heap,
				 uint32_t account_number, int64_t bytes, int64_t time)
{
	struct heap_state *state = heap_state(profile);
	const struct account *account = &heap->ledger.accounts.items[account_number - 1];
	uint32_t *number;

	if (time > profile->selector.end)
		return;
	number = hash_map_slot(&state->series_by_key,
			       series_key(heap, &profile->sites.items[account->site - 1]));
	if (!*number) {
		vector_push(&state->series, (struct growth_series){ 0 });
		*number = state->series.count;
	}
	growth_series_add(&state->series.items[*number - 1], time - heap->followed_since, bytes,
			  account->miss);
}

/* A block at whose address another is allocated has been freed, though the trace did not see it. */
static NOINLINE void note_replacement(struct profile *profile, const struct heap *heap,
				      const struct event *event)
{
	const struct block *old = block_table_find(&heap->blocks, event->block.address).block;

	if (old && old->account)
		note_growth(profile, heap, old->account, -old->size, event->time);
}

static COLD void pass_end(struct profile *profile)
{
	heap_state(profile)->has_passed_end = true;
	vector_for_each(heap, &heap_state(profile)->heaps) {
		vector_for_each(account, &(*heap)->ledger.accounts) {
			account->at_end = account->now;
			account->variance_at_end = account->variance;
		}
	}
}

static struct birth *birth_of(struct profile *profile, const struct heap *heap, uint64_t address)
{
	struct heap_state *state = heap_state(profile);
	uint32_t *number = hash_map_slot(&state->births_by_block, block_key(heap, address));

	if (!*number) {
		vector_push(&state->births, (struct birth){ 0 });
		*number = state->births.count;
	}
	return &state->births.items[*number - 1];
}

/* A block counts as never freed until it is. */
static NOINLINE void end_life(struct profile *profile, const struct heap *heap, struct birth *birth,
			      int64_t time)
{
	const struct account *account;
	uint32_t site;

	if (!birth->account)
		return;
	account = &heap->ledger.accounts.items[birth->account - 1];
	site = profile_site_in_group(
		profile, account->site,
		bin_of(GROUP_LIFETIME, time > birth->time ? time - birth->time : 0));
	profile_count(profile, account->site, MEASURE_ALLOCATIONS, -(int64_t) account->weight);
	profile_count(profile, account->site, MEASURE_BYTES, -birth->size);
	profile_count(profile, site, MEASURE_ALLOCATIONS, account->weight);
	profile_count(profile, site, MEASURE_BYTES, birth->size);
	count_variance(profile, account->site, MEASURE_ALLOCATIONS, account->weight, account->miss,
		       -1);
	count_variance(profile, account->site, MEASURE_BYTES, birth->size, account->miss, -1);
	count_variance(profile, site, MEASURE_ALLOCATIONS, account->weight, account->miss, 1);
	count_variance(profile, site, MEASURE_BYTES, birth->size, account->miss, 1);
	birth->account = 0;
}

/* A realloc that is recorded late finds its old block ended by the next one at that address. */
static NOINLINE void note_birth(struct profile *profile, struct heap *heap,
				const struct block *block, int64_t time)
{
	struct birth *birth = birth_of(profile, heap, block->address);

	end_life(profile, heap, birth, time);
	*birth = (struct birth){ time, block->size, block->account };
}

void profile_note_release(struct profile *profile, const struct account *account, int64_t size,
			  uint32_t stack, enum event_kind kind)
{
	struct holding *freed = profile_released(profile, account->site, stack);

	freed->bytes += size;
	freed->blocks += account->weight;
	heap_state(profile)->has_free_stacks |= kind == EVENT_FREE;
}

struct origin profile_origin_of(const struct profile *profile, const site_list *sites,
				const struct heap *heap, const struct block *block)
{
	uint32_t number;

	if (block->account && !profile->choose_site) {
		const struct site *site =
			&sites->items[heap->ledger.accounts.items[block->account - 1].site - 1];

		return (struct origin){ site->stack, site->event };
	}
	number = hash_map_get(&heap_state(profile)->origins_by_block,
			      block_key(heap, block->address));
	return number ? heap_state(profile)->origins.items[number - 1] : (struct origin){ 0 };
}

static NOINLINE void keep_for_children(struct profile *profile, const struct heap *heap,
				       uint64_t address, const struct block *block)
{
	if (!heap->name &&
	    inheritance_family(&heap_state(profile)->inheritance, heap->process->number).forks)
		inheritance_note_free(&heap_state(profile)->inheritance, heap->process, address,
				      *block,
				      profile_origin_of(profile, &profile->sites, heap, block));
}

static ALWAYS_INLINE void release(struct profile *profile, struct heap *heap, uint64_t *last_block,
				  const struct event *event)
{
	uint32_t thread = event->thread->number;
	struct block block =
		event->kind == EVENT_FREE
			? heap_free(heap, event->block.address, event->time)
			: heap_free_by_realloc(heap, event->block.old_address, thread, event->time);

	heap_state(profile)->foreign_frees += !block.address && event->kind == EVENT_FREE;
	if (unlikely(heap_state(profile)->inheritance.forks.count))
		keep_for_children(profile, heap,
				  event->kind == EVENT_FREE ? event->block.address
							    : event->block.old_address,
				  &block);
	if (block.account && (unlikely(event->block.is_sample)
				      ? event->block.is_temporary
				      : block.address == *last_block && block.thread == thread)) {
		const struct account *account = &heap->ledger.accounts.items[block.account - 1];

		profile_count(profile, account->site, MEASURE_TEMPORARY, account->weight);
		count_variance(profile, account->site, MEASURE_TEMPORARY, account->weight,
			       account->miss, 1);
	}
	if (unlikely(profile_follows_growth(profile)) && block.account)
		note_growth(profile, heap, block.account, -block.size, event->time);
	if (unlikely(event->stack) && block.account)
		profile_note_release(profile, &heap->ledger.accounts.items[block.account - 1],
				     block.size, event->stack, event->kind);
	if (unlikely(profile->grouping == GROUP_LIFETIME) && block.account)
		end_life(profile, heap, birth_of(profile, heap, block.address), event->time);
	*last_block = 0;
}

/*
 * Carrying the remainder keeps the sum of the whole numbers at the sum of the weights. It goes by
 * heap and stack, so that a sample counts the same in every selection and grouping. The stacks'
 * first remainders are spread evenly between 0 and 1, so that as many round up as must.
 */
static NOINLINE uint32_t round_weight(struct profile *profile, const struct heap *heap,
				      const struct event *event)
{
	uint32_t *carried = hash_map_slot(&heap_state(profile)->weights_carried,
					  hash_pair_key(heap->number, event->stack));
	double exact;

	if (!*carried)
		*carried = heap_state(profile)->latest_first_remainder += GOLDEN_FRACTION;
	exact = event->block.weight + ldexp(*carried, -32);
	*carried = (uint32_t) ldexp(exact - floor(exact), 32) | 1;
	return (uint32_t) exact;
}

static ALWAYS_INLINE void note_thread_table(struct profile *profile, const struct event *event)
{
	if (ownership_of(&profile->selector.ownership, event->stack) & IS_THREAD_TABLE)
		*annotation_at(&heap_state(profile)->thread_table_bytes,
			       event->thread->process->number) = event->block.size;
}

/* A block that was not selected still decides whether those that hang from it are suppressed. */
static NOINLINE void note_origin(struct profile *profile, const struct heap *heap,
				 const struct event *event)
{
	struct heap_state *state = heap_state(profile);
	uint32_t *number =
		hash_map_slot(&state->origins_by_key, hash_pair_key(event->stack, event->name));

	if (!*number) {
		vector_push(&state->origins, (struct origin){ event->stack, event->name });
		*number = state->origins.count;
	}
	*hash_map_slot(&state->origins_by_block, block_key(heap, event->block.address)) = *number;
}

static ALWAYS_INLINE void allocate(struct profile *profile, struct heap *heap,
				   const struct event *event, uint32_t site)
{
	struct block block = { event->block.address, event->block.size, 0, event->thread->number };
	uint32_t weight = 1;
	float miss = 0;

	if (unlikely(event->block.weight > 1)) {
		block.size = (int64_t) ((double) event->block.size * event->block.weight + 0.5);
		weight = round_weight(profile, heap, event);
		miss = ledger_miss_of(event->block.weight);
	}
	if (trace_has(profile->trace, EVENT_THREAD_CREATE))
		note_thread_table(profile, event);
	/* A restated block was allocated outside this part of the trace. */
	if (site && !unlikely(event->age)) {
		count_variance(profile, site, MEASURE_ALLOCATIONS, weight, miss, 1);
		count_variance(profile, site, MEASURE_BYTES, block.size, miss, 1);
		profile_count(profile, site, MEASURE_ALLOCATIONS, weight);
		profile_count(profile, site, MEASURE_BYTES, block.size);
		heap->allocations += weight;
		heap->bytes += block.size;
	}
	/* Its free may have been in a stream that was overwritten, so it cannot be called live. */
	if (unlikely(event->precedes_overlap))
		return;
	if (unlikely(trace_has(profile->trace, EVENT_SCAN) ||
		     (profile->selector.selection->wants_page_list &&
		      !heap_state(profile)->has_passed_end))) {
		if (!site || profile->choose_site)
			note_origin(profile, heap, event);
	} else if (unlikely(!site && profile->selector.stretches.only_number)) {
		/* There can be many profiles of one stretch each, so they keep only their own. */
		return;
	}
	if (site)
		block.account =
			likely(miss <= 0)
				? profile_account(profile, heap, &profile->sites.items[site - 1])
				: ledger_weighted_account(&heap->ledger, site, weight, miss);
	if (unlikely(profile->grouping == GROUP_LIFETIME) && !event->age)
		note_birth(profile, heap, &block, event->time);
	if (unlikely(!heap->followed_since) && event->time >= profile->selector.begin)
		heap->followed_since = event->time;
	if (unlikely(profile_follows_growth(profile)))
		note_replacement(profile, heap, event);
	if (unlikely(profile_follows_growth(profile)) && site)
		note_growth(profile, heap, block.account, block.size, event->time - event->age);
	if (unlikely(heap_state(profile)->has_passed_end) && site) {
		struct account *account = &heap->ledger.accounts.items[block.account - 1];

		account->at_end.bytes += block.size;
		account->at_end.blocks += weight;
		account->variance_at_end += sample_variance(block.size, miss);
	}
	heap_allocate(heap, &block, event->time);
}

/* A realloc that passes the filter may be in the unfiltered channel too. */
static ALWAYS_INLINE bool repeats_last_realloc(struct heap_thread *own, const struct event *event)
{
	struct reallocation *last = &own->last_realloc;
	bool repeats = unlikely(event->only_releases) &&
		       last->old_address == event->block.old_address &&
		       last->address == event->block.address && last->size == event->block.size;

	if (event->kind == EVENT_REALLOC && !event->only_releases)
		*last = (struct reallocation){ event->block.old_address, event->block.address,
					       event->block.size };
	else
		last->old_address = 0;
	return repeats;
}

/* There can be many profiles of one stretch each, and only the whole one is asked. */
static bool may_show_bad_frees(const struct profile *profile, const struct event *event)
{
	return !event->label && !event->block.is_sample && !profile_counts_resources(profile) &&
	       !profile->selector.stretches.only_number && !profile->selector.takes_overlooked;
}

void heap_add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct heap_state *state = heap_state(profile);
	struct heap_thread *own = annotation_at(&state->threads, event->thread->number);
	struct heap *heap = likely(own->heap && own->heap->name == event->label)
				    ? own->heap
				    : profile_heap(profile, event->thread->process, event->label);
	uint64_t *last_block = &own->last_block[event->label != 0];

	own->heap = heap;
	block_table_prefetch(&heap->blocks, event->block.upcoming_address);
	if (unlikely(event->time > profile->selector.end) && !state->has_passed_end)
		pass_end(profile);
	if (repeats_last_realloc(own, event))
		return;
	if (unlikely(profile->trace->health.has_crash) && may_show_bad_frees(profile, event))
		bad_frees_add(&state->bad_frees, event);
	if (event->kind == EVENT_FREE) {
		if (event->block.address)
			release(profile, heap, last_block, event);
		return;
	}
	if (!event->block.address && event->block.size) {
		state->failed_allocations += !site ? 0
					     : event->block.weight > 1
						     ? (int64_t) event->block.weight
						     : 1;
		return;
	}
	if (event->block.old_address)
		release(profile, heap, last_block, event);
	if (event->block.address && !unlikely(event->only_releases)) {
		allocate(profile, heap, event, site);
		*last_block = event->block.address;
	}
}

void heap_add_allocator_total(struct profile *profile, const struct event *event)
{
	const struct process *process = event->thread->process;
	const struct heap *heap = profile_malloc_heap(profile, process->number);
	const struct block_table *blocks = heap ? &heap->blocks : NULL;

	*annotation_at(&heap_state(profile)->allocator_totals, process->number) =
		(struct allocator_total){ event->allocator_total.before,
					  event->allocator_total.in_use,
					  MIN(event->allocator_total.thread_cache, UINT32_MAX) *
						  (int64_t) MAX(process->threads_by_tid.count, 1),
					  { blocks ? block_table_bytes(blocks) : 0,
					    blocks ? (int64_t) blocks->count : 0 } };
}

/* The event's stack begins at the caller, and people look for the function that it called. */
static uint32_t site_of_creation(struct profile *profile, const struct event *event)
{
	struct stack_table *stacks = profile->trace->stacks;
	uint32_t frame = stack_table_add_frame(stacks, FRAME_NAME, NULL,
					       string_pool_add(&stacks->strings, "pthread_create"));
	uint32_t stack = call_tree_add(&stacks->tree, event->stack, frame);

	selector_takes_stack(&profile->selector, stack);
	return profile_site(profile, stack, event);
}

void heap_add_thread_event(struct profile *profile, const struct event *event, bool is_selected)
{
	struct heap_state *state = heap_state(profile);
	const struct process *process = event->thread->process;
	uint32_t *number = hash_map_slot(&state->joinable_by_handle,
					 event->thread_handle ^ hash_number(process->number));
	struct joinable_thread *thread;

	if (!*number) {
		vector_push(&state->joinable_threads,
			    (struct joinable_thread){ .process = process });
		*number = state->joinable_threads.count;
	}
	thread = &state->joinable_threads.items[*number - 1];
	if (event->kind == EVENT_THREAD_RELEASE) {
		thread->unreleased--;
		return;
	}
	thread->unreleased += !event->precedes_overlap;
	thread->site = is_selected && !is_runtimes_thread(profile->trace->stacks, event->stack)
			       ? site_of_creation(profile, event)
			       : 0;
	thread->table_bytes = *annotation_at(&state->thread_table_bytes, process->number);
}
