#include "tool/model/heap.h"

void heap_deinit(struct heap *heap)
{
	ledger_deinit(&heap->ledger);
	hash_map_deinit(&heap->owed_by_address);
	block_table_deinit(&heap->blocks);
}

void heap_end_unfreed(struct heap *heap, uint64_t address, int64_t time)
{
	heap_free(heap, address, time);
	++*hash_map_slot(&heap->owed_by_address, address);
	heap->owed++;
}

static bool is_held_by(const struct heap *heap, uint64_t address, uint32_t thread)
{
	const struct block *block = block_table_find(&heap->blocks, address).block;

	return block && block->thread == thread;
}

struct block heap_free_by_realloc(struct heap *heap, uint64_t address, uint32_t thread,
				  int64_t time)
{
	/* A thread that is late with its realloc cannot have allocated the newer block meanwhile.
	 */
	if (heap->owed && hash_map_get(&heap->owed_by_address, address) &&
	    !is_held_by(heap, address, thread)) {
		--*hash_map_slot(&heap->owed_by_address, address);
		heap->owed--;
		return (struct block){ 0 };
	}
	return heap_free(heap, address, time);
}
