/* SPDX-License-Identifier: MIT */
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
	int64_t followed_since; /* the time of the first tracked allocation, or 0 */

	struct block_table blocks;
	/*
	 * A realloc is recorded after it has freed its old block. So another thread's allocation at
	 * the old address can be recorded first. That allocation ends the old block, and the
	 * realloc is then "owed": when it arrives, it must not free the new block.
	 */
	struct hash_map owed_by_address;
	uint64_t owed;
};

void heap_deinit(struct heap *heap);

/* The slow paths of the inline functions below, for an address that is not in its home bucket. */
void heap_insert(struct heap *heap, uint64_t address, int64_t size, uint32_t account,
		 uint32_t thread, int64_t time);
struct block heap_take(struct heap *heap, uint64_t address);

static ALWAYS_INLINE void heap_allocate(struct heap *heap, const struct block *block, int64_t time)
{
	if (unlikely(!block_table_add_at_home(&heap->blocks, *block)))
		heap_insert(heap, block->address, block->size, block->account, block->thread, time);
	ledger_add_block(&heap->ledger, block->account, block->size, time);
}

/*
 * This and heap_free_by_realloc return the freed block. If the address is unknown, they return a
 * block whose address is 0.
 */
static ALWAYS_INLINE struct block heap_free(struct heap *heap, uint64_t address, int64_t time)
{
	struct block block;

	if (unlikely(!block_table_take_at_home(&heap->blocks, address, &block)))
		block = heap_take(heap, address);
	ledger_remove_block(&heap->ledger, block.account, block.size, time);
	return block;
}

/* Returns whether the realloc was owed, which means that its old block has already ended. */
bool heap_settle_owed(struct heap *heap, uint64_t address, uint32_t thread);

static ALWAYS_INLINE struct block heap_free_by_realloc(struct heap *heap, uint64_t address,
						       uint32_t thread, int64_t time)
{
	return unlikely(heap->owed) && heap_settle_owed(heap, address, thread)
		       ? (struct block){ 0 }
		       : heap_free(heap, address, time);
}

#endif
