/* SPDX-License-Identifier: MIT */
/* Decides which of the blocks that were never freed are leaks. */
#include "tool/analyse/heap/heap_parts.h"

static void add_holding(struct holding *sum, struct holding part)
{
	sum->bytes += part.bytes;
	sum->blocks += part.blocks;
}

static bool is_kept_until_exit(const struct profile *profile, struct ownership *ownership,
			       uint32_t stack, struct holding held)
{
	if (profile->selector.selection->includes_internals)
		return false;
	/* What a constructor allocates, its destructor frees, too late for LTTng's wrapper. */
	return is_kept_by_runtime(ownership, stack, held) ||
	       (!profile->trace->has_late_frees &&
		ownership_of_callers(ownership, stack) & UNDER_LOADER);
}

bool is_never_a_leak(struct profile *profile, const struct suppressions *suppressions,
		     uint32_t stack, const struct event *event)
{
	if (!event_kind_allocates(event->kind) && event->kind != EVENT_THREAD_CREATE)
		return false;
	if (!event->label && event->kind != EVENT_THREAD_CREATE &&
	    is_kept_until_exit(profile, &profile->selector.ownership, stack,
			       (struct holding){ (int64_t) event->block.size, 1 }))
		return true;
	return suppressions_cover(suppressions, profile->trace->stacks, stack,
				  event->label ? 0 : event->name);
}

/* Returns false if it is suppressed. */
static bool count_leak(struct sums *sums, struct heap_sums *heap, uint32_t number,
		       struct holding held)
{
	const struct site *site = &sums->sites.items[number - 1];

	if (suppressions_cover(sums->suppressions, sums->trace->stacks, site->stack,
			       site->label ? 0 : site->event)) {
		add_holding(&heap_result(sums)->suppressed, held);
		return false;
	}
	add_holding(&heap->leaked, held);
	sums_count(sums, number, MEASURE_LEAKS, held.bytes);
	sums_count(sums, number, LEAKED_BLOCKS, held.blocks);
	return true;
}

static void count_leaks(struct sums *sums, struct heap_sums *item)
{
	const struct heap *heap = item->heap;

	vector_for_each(account, &heap->ledger.accounts) {
		uint32_t stack = sums->sites.items[account->site - 1].stack;

		if (!account->now.blocks)
			continue;
		if (!heap->name &&
		    is_kept_until_exit(sums->profile, &sums->ownership, stack, account->now)) {
			add_holding(&heap_result(sums)->kept, account->now);
		} else if (count_leak(sums, item, account->site, account->now)) {
			sums_add_variance(sums, account->site, MEASURE_LEAKS, account->variance);
			heap_result(sums)->may_miss_destructors |=
				!heap->name && !sums->trace->has_late_frees &&
				ownership_of_callers(&sums->ownership, stack) & THROUGH_LIBRARY;
		}
	}
}

/*
 * libc keeps every thread's table, and hands it on once the thread has been joined. So the table
 * of a thread that never was is charged to that thread's creation, whoever first allocated it.
 */
static void count_unjoined_threads(struct sums *sums)
{
	struct heap_result *result = heap_result(sums);
	const struct profile *profile = sums->profile;
	VECTOR(int) unreleased = { 0 };

	/* No more than were created and not released, even if some handle was misread. */
	vector_for_each(thread, &heap_state(profile)->joinable_threads)
		*annotation_at(&unreleased, thread->process->number) += thread->unreleased;
	vector_for_each(thread, &heap_state(profile)->joinable_threads) {
		uint32_t heap = hash_map_get(&heap_state(profile)->heaps_by_key,
					     hash_pair_key(thread->process->number, 0));

		if (thread->unreleased < 1 ||
		    (*annotation_at(&unreleased, thread->process->number))-- < 1)
			continue;
		if (!thread->site || !thread->table_bytes || !heap ||
		    thread->process->ended_in_exec || thread->process->was_left_running ||
		    profile->selector.selection->includes_internals)
			continue;
		result->unjoined_threads +=
			count_leak(sums, &result->heaps.items[heap - 1], thread->site,
				   (struct holding){ thread->table_bytes, 1 });
		if (result->kept.bytes >= thread->table_bytes)
			add_holding(&result->kept, (struct holding){ -thread->table_bytes, -1 });
	}
	vector_deinit(&unreleased);
}

void sum_leaks(struct sums *sums)
{
	vector_for_each(item, &heap_result(sums)->heaps) {
		if (!item->heap->process->ended_in_exec && !item->heap->process->was_left_running)
			count_leaks(sums, item);
	}
	count_unjoined_threads(sums);
}
