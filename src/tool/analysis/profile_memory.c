#include "tool/analysis/profile_memory.h"

static struct heap *find_heap(struct profile *profile, struct thread_activity *activity,
			      const struct event *event)
{
	const struct process *process = event->thread->process;
	uint32_t *number;

	if (likely(activity->heap && activity->heap->name == event->heap))
		return activity->heap;
	number = hash_map_slot(&profile->heaps_by_key, hash_pair_key(process->number, event->heap));
	if (!*number) {
		struct heap *heap = xcalloc(1, sizeof(*heap));

		heap->process = process;
		heap->name = event->heap;
		heap->ledger.max_points = profile->observer.heap_points;
		vector_push(&profile->heaps, heap);
		*number = heap->number = profile->heaps.count;
	}
	activity->heap = profile->heaps.items[*number - 1];
	return activity->heap;
}

static void release(struct profile *profile, struct heap *heap, uint64_t *last_block,
		    const struct event *event)
{
	uint32_t thread = event->thread->number;
	struct block block =
		event->kind == EVENT_FREE
			? heap_free(heap, event->address, event->time)
			: heap_free_by_realloc(heap, event->old_address, thread, event->time);

	profile->foreign_frees += !block.address && event->kind == EVENT_FREE;
	if (block.account && block.address == *last_block && block.thread == thread)
		profile_count(profile, heap->ledger.accounts.items[block.account - 1].site,
			      MEASURE_TEMPORARY, 1);
	*last_block = 0;
}

static uint32_t find_account(struct profile *profile, struct heap *heap, uint32_t number)
{
	struct site *site = &profile->sites.items[number - 1];

	if (site->last_heap != heap->number) {
		site->last_heap = heap->number;
		site->last_account = ledger_account(&heap->ledger, number);
	}
	return site->last_account;
}

static void allocate(struct profile *profile, struct heap *heap, const struct event *event,
		     uint32_t site)
{
	struct block block = { event->address, event->size, 0, event->thread->number };

	if (site) {
		profile_count(profile, site, MEASURE_ALLOCATIONS, 1);
		profile_count(profile, site, MEASURE_BYTES, block.size);
		heap->allocations++;
		heap->bytes += block.size;
	}
	/* Its free may have been in a stream that was overwritten, so it cannot be called live. */
	if (event->precedes_overlap)
		return;
	if (site)
		block.account = find_account(profile, heap, site);
	heap_allocate(heap, &block, event->time);
}

/* A realloc that passes the filter may be in the unfiltered channel too. */
static bool repeats_last_realloc(struct thread_activity *activity, const struct event *event)
{
	struct event *last = &activity->last_realloc;
	bool repeats = event->only_releases && last->old_address == event->old_address &&
		       last->address == event->address && last->size == event->size;

	if (event->kind == EVENT_REALLOC && !event->only_releases)
		*last = *event;
	else
		last->old_address = 0;
	return repeats;
}

void profile_add_heap_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event, uint32_t site)
{
	struct heap *heap = find_heap(profile, activity, event);
	uint64_t *last_block = &activity->last_block[event->heap != 0];

	if (repeats_last_realloc(activity, event))
		return;
	if (event->kind == EVENT_FREE) {
		if (event->address)
			release(profile, heap, last_block, event);
		return;
	}
	if (!event->address && event->size) {
		profile->failed_allocations += site != 0;
		return;
	}
	if (event->old_address)
		release(profile, heap, last_block, event);
	if (event->address && !event->only_releases) {
		allocate(profile, heap, event, site);
		*last_block = event->address;
	}
}

void profile_add_mapping_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct address_space **space =
		annotation_at(&profile->spaces, event->thread->process->number);

	if (!*space) {
		*space = xcalloc(1, sizeof(**space));
		(*space)->process = event->thread->process;
	}
	if (!event->precedes_overlap)
		address_space_apply(*space, event,
				    site ? ledger_account(&(*space)->ledger, site) : 0);
}

static void add_holding(struct holding *sum, struct holding part)
{
	sum->bytes += part.bytes;
	sum->blocks += part.blocks;
}

static bool is_kept_until_exit(struct profile *profile, uint32_t stack)
{
	struct ownership *ownership = &profile->selector.ownership;

	if (profile->selector.selection->includes_internals)
		return false;
	/* What a constructor allocates, its destructor frees, too late for LTTng's wrapper. */
	return ownership_of(ownership, stack) & KEPT_BY_RUNTIME ||
	       (!profile->recording->has_late_frees &&
		ownership_of_callers(ownership, stack) & UNDER_LOADER);
}

static void count_leaks(struct profile *profile, struct heap *heap,
			const struct suppressions *suppressions)
{
	vector_for_each(account, &heap->ledger.accounts) {
		uint32_t stack = profile->sites.items[account->site - 1].stack;

		if (!account->now.blocks)
			continue;
		if (!heap->name && is_kept_until_exit(profile, stack)) {
			add_holding(&profile->kept, account->now);
		} else if (suppressions_cover(suppressions, profile->recording->stacks, stack)) {
			add_holding(&profile->suppressed, account->now);
		} else {
			add_holding(&heap->leaked, account->now);
			profile_count(profile, account->site, MEASURE_LEAKS, account->now.bytes);
			profile_count(profile, account->site, LEAKED_BLOCKS, account->now.blocks);
			profile->may_miss_destructors |=
				!heap->name && !profile->recording->has_late_frees &&
				ownership_of_callers(&profile->selector.ownership, stack) &
					THROUGH_LIBRARY;
		}
	}
}

static int compare_heaps(const void *left, const void *right)
{
	const struct heap *a = *(struct heap *const *) left, *b = *(struct heap *const *) right;

	if (a->ledger.peak != b->ledger.peak)
		return a->ledger.peak < b->ledger.peak ? 1 : -1;
	if (a->process != b->process)
		return a->process->number < b->process->number ? -1 : 1;
	return (a->name > b->name) - (a->name < b->name);
}

static void finish_heaps(struct profile *profile, const struct suppressions *suppressions)
{
	const struct ledger *highest;

	if (!profile->heaps.count)
		return;
	qsort(profile->heaps.items, profile->heaps.count, sizeof(struct heap *), compare_heaps);
	highest = &profile->heaps.items[0]->ledger;
	vector_for_each(account, &highest->accounts) {
		struct holding held = ledger_at_peak(highest, account);

		profile_count(profile, account->site, MEASURE_PEAK, held.bytes);
		profile_count(profile, account->site, PEAK_BLOCKS, held.blocks);
	}
	vector_for_each(heap, &profile->heaps) {
		/* A pool that is reset hands its addresses out again without freeing them. */
		if (!(*heap)->name)
			profile->missing_frees += (*heap)->owed;
		if (!(*heap)->process->ended_in_exec)
			count_leaks(profile, *heap, suppressions);
	}
}

static void finish_mappings(struct profile *profile)
{
	const struct ledger *highest = NULL;

	vector_for_each(space, &profile->spaces) {
		if (!*space)
			continue;
		if (!highest || (*space)->ledger.peak > highest->peak)
			highest = &(*space)->ledger;
		if ((*space)->process->ended_in_exec)
			continue;
		vector_for_each(account, &(*space)->ledger.accounts)
			profile_count(profile, account->site, MEASURE_STILL_MAPPED,
				      account->now.bytes);
	}
	if (!highest)
		return;
	vector_for_each(account, &highest->accounts)
		profile_count(profile, account->site, MEASURE_MAPPED,
			      ledger_at_peak(highest, account).bytes);
}

void profile_finish_memory(struct profile *profile, const struct suppressions *suppressions)
{
	finish_heaps(profile, suppressions);
	finish_mappings(profile);
}
