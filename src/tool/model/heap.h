/* The live blocks of one allocator in one process. */
#ifndef TOOL_MODEL_HEAP_H
#define TOOL_MODEL_HEAP_H

#include "tool/model/block_table.h"
#include "tool/model/ledger.h"
#include "tool/model/process.h"

struct heap {
	const struct process *process;
	uint32_t number; /* from 1, unique in the profile */
	uint32_t name;	 /* in the strings; 0 for malloc */
	struct ledger ledger;
	int64_t allocations, bytes;
	struct holding leaked;
	int64_t followed_since; /* the time of the first allocation that it keeps, or 0 */

	struct block_table blocks;
	/*
	 * A realloc is recorded after it has freed its old block, so another thread's allocation at
	 * that address can be recorded first. That ends the old block, and the realloc is then
	 * owed.
	 */
	struct hash_map owed_by_address;
	uint64_t owed;
};

void heap_deinit(struct heap *heap);

static ALWAYS_INLINE void heap_end_block(struct heap *heap, struct block_place place, int64_t time)
{
	ledger_change(&heap->ledger, place.block->account,
		      (struct holding){ -place.block->size, -1 }, time);
	block_table_remove(&heap->blocks, place);
}

/* The rare part of heap_allocate. */
COLD void heap_end_unfreed(struct heap *heap, uint64_t address, int64_t time);

static ALWAYS_INLINE void heap_allocate(struct heap *heap, const struct block *block, int64_t time)
{
	if (unlikely(block_table_find(&heap->blocks, block->address).block))
		heap_end_unfreed(heap, block->address, time);
	block_table_add(&heap->blocks, *block);
	ledger_change(&heap->ledger, block->account, (struct holding){ block->size, 1 }, time);
}

/* Both ways to free return the block that they ended, or one with no address if they know none. */
static ALWAYS_INLINE struct block heap_free(struct heap *heap, uint64_t address, int64_t time)
{
	struct block_place place = block_table_find(&heap->blocks, address);
	struct block block = { 0 };

	if (likely(place.block)) {
		block = *place.block;
		heap_end_block(heap, place, time);
	}
	return block;
}

struct block heap_free_by_realloc(struct heap *heap, uint64_t address, uint32_t thread,
				  int64_t time);

#endif
