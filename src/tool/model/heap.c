/* SPDX-License-Identifier: MIT */
#include "tool/model/heap.h"

void heap_deinit(struct heap *heap)
{
	ledger_deinit(&heap->ledger);
	hash_map_deinit(&heap->owed_by_address);
	block_table_deinit(&heap->blocks);
}

struct block heap_take(struct heap *heap, uint64_t address)
{
	struct block_place place = block_table_find(&heap->blocks, address);
	struct block block = { 0 };

	if (place.block) {
		block = *place.block;
		block_table_remove(&heap->blocks, place);
	}
	return block;
}

void heap_insert(struct heap *heap, uint64_t address, int64_t size, uint32_t account,
		 uint32_t thread, int64_t time)
{
	if (block_table_find(&heap->blocks, address).block) {
		heap_free(heap, address, time);
		++*hash_map_slot(&heap->owed_by_address, address);
		heap->owed++;
	}
	block_table_add(&heap->blocks, (struct block){ address, size, account, thread });
}

static bool is_held_by(const struct heap *heap, uint64_t address, uint32_t thread)
{
	const struct block *block = block_table_find(&heap->blocks, address).block;

	return block && block->thread == thread;
}

bool heap_settle_owed(struct heap *heap, uint64_t address, uint32_t thread)
{
	/* A thread that is late with its realloc cannot have allocated the newer block. */
	if (!hash_map_get(&heap->owed_by_address, address) || is_held_by(heap, address, thread))
		return false;
	--*hash_map_slot(&heap->owed_by_address, address);
	heap->owed--;
	return true;
}
