/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/resident_blocks.h"

#include <math.h>

/* The blocks of one account, or those of one stack that are in no account. */
struct block_owner {
	double live, pinned;
	int64_t pinning_blocks;
	uint32_t site;
	bool is_known, is_tracer;
};

struct block_owners {
	struct process_split *split;
	const struct heap *heap;
	VECTOR(struct block_owner) by_account;
	/* Each stack has two: for the blocks that are not selected, and for the inherited ones. */
	VECTOR(struct block_owner) by_stack;
};

static NOINLINE struct block_owner *owner_without_account(struct block_owners *owners,
							  const struct block *block)
{
	struct profile *profile = owners->split->profile;
	const bool is_inherited = block->thread & BLOCK_IS_INHERITED;
	const uint32_t stack =
		is_inherited
			? block->thread & ~BLOCK_IS_INHERITED
			: profile_origin_of(profile, &profile->sites, owners->heap, block).stack;
	struct block_owner *owner =
		annotation_at(&owners->by_stack, (size_t) stack * 2 + is_inherited);

	if (!owner->is_known) {
		owner->is_known = true;
		owner->is_tracer =
			ownership_of(&profile->selector.ownership, stack) & OWNED_BY_TRACER;
		if (is_inherited && !owner->is_tracer)
			owner->site = resident_site_of(owners->split, stack, EVENT_ALLOC);
	}
	return owner;
}

/* A sample's size has been scaled up, to stand for the blocks that were passed over. */
static uint64_t end_of(const struct block_owners *owners, const struct block *block)
{
	int64_t size = block->size;

	if (unlikely(owners->split->knowledge == KNOWS_SAMPLES))
		size = block->account
			       ? llround((double) size * (1.0 - owners->heap->ledger.accounts
									.items[block->account - 1]
									.miss))
			       : 1;
	return block->address + MAX(size, 1);
}

static ALWAYS_INLINE uint64_t overlap(const struct page_cursor *cursor, const struct block *block,
				      uint64_t end)
{
	return MIN(end, cursor->address + (UINT64_C(1) << cursor->table->shift)) -
	       MAX(block->address, cursor->address);
}

static NOINLINE void mark_span(const struct process_split *split, const struct block *block,
			       uint64_t end)
{
	const struct address_span span = allocator_models[split->allocator].span_of(
		block->address, end - block->address, UINT64_C(1) << split->table->shift);
	struct page_cursor cursor = page_cursor_over(split->table, span.start, span.end);

	for (struct resident_page *page; (page = page_cursor_next(&cursor));)
		page->is_in_use = true;
}

static void count_blocks(const struct block_owners *owners)
{
	const struct process_split *split = owners->split;
	const bool has_spans = allocator_models[split->allocator].span_of;

	block_table_for_each(block, &owners->heap->blocks)
	{
		const uint64_t end = end_of(owners, block);
		struct page_cursor cursor = page_cursor_over(split->table, block->address, end);
		bool is_first = false;

		for (struct resident_page *page; (page = page_cursor_next(&cursor));) {
			page->live_bytes += overlap(&cursor, block, end);
			is_first |= !page->blocks++;
		}
		if (has_spans && is_first)
			mark_span(split, block, end);
	}
}

/* Each of a page's blocks keeps it resident as much as any other, however small the block is. */
static void share_pages(struct block_owners *owners)
{
	const struct page_table *table = owners->split->table;
	const uint32_t page_size = UINT32_C(1) << table->shift;

	block_table_for_each(block, &owners->heap->blocks)
	{
		const uint64_t end = end_of(owners, block);
		struct page_cursor cursor = page_cursor_over(table, block->address, end);
		struct block_owner *owner = likely(block->account)
						    ? &owners->by_account.items[block->account]
						    : owner_without_account(owners, block);
		double pinned = 0;

		for (const struct resident_page *page; (page = page_cursor_next(&cursor));) {
			double live = (double) overlap(&cursor, block, end) * page->weight;

			/* Blocks overlap only if a free is missing from the trace. */
			if (unlikely(page->live_bytes > page_size))
				live *= (double) page_size / page->live_bytes;
			else
				pinned += (double) (page_size - page->live_bytes) * page->weight /
					  page->blocks;
			owner->live += live;
		}
		owner->pinned += pinned;
		owner->pinning_blocks += pinned > 0;
	}
}

/* Rounds so that the sites' sums come to the rounded sum. */
static void count_owner(struct process_split *split, const struct block_owner *owner)
{
	const bool knows_pinned = split->knowledge == KNOWS_ALL_BLOCKS;
	double *live = &split->parts[PART_LIVE];
	double *rest = &split->parts[knows_pinned ? PART_PINNED : PART_UNDIVIDED];
	const int64_t live_bytes = llround(*live + owner->live) - llround(*live);

	if (owner->is_tracer) {
		split->parts[PART_TRACER] += owner->live + (knows_pinned ? owner->pinned : 0);
		*rest += knows_pinned ? 0 : owner->pinned;
		return;
	}
	if (split->knowledge == KNOWS_SAMPLES) {
		*rest += owner->live + owner->pinned;
		return;
	}
	profile_count(split->profile, owner->site, MEASURE_RESIDENT, live_bytes);
	if (knows_pinned) {
		profile_count(split->profile, owner->site, MEASURE_PINNED,
			      llround(*rest + owner->pinned) - llround(*rest));
		profile_count(split->profile, owner->site, PINNING_BLOCKS, owner->pinning_blocks);
	}
	*live += owner->live;
	*rest += owner->pinned;
}

void split_blocks(struct process_split *split)
{
	struct block_owners owners = {
		.split = split,
		.heap = profile_malloc_heap(split->profile, split->event->thread->process->number),
	};

	if (!owners.heap)
		return;
	vector_push(&owners.by_account, (struct block_owner){ 0 });
	vector_for_each(account, &owners.heap->ledger.accounts)
		vector_push(&owners.by_account, (struct block_owner){ .site = account->site });
	count_blocks(&owners);
	share_pages(&owners);
	vector_for_each(owner, &owners.by_account)
		count_owner(split, owner);
	vector_for_each(owner, &owners.by_stack)
		count_owner(split, owner);
	vector_deinit(&owners.by_account);
	vector_deinit(&owners.by_stack);
}
