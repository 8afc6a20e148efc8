#include "tool/model/heap.h"

void heap_deinit(struct heap *heap)
{
	ledger_deinit(&heap->ledger);
	hash_map_deinit(&heap->owed_by_address);
	free(heap->blocks);
}

const struct block *heap_find(const struct heap *heap, uint64_t address)
{
	const struct block *slot = heap->count ? heap_probe(heap, address) : NULL;

	return slot && slot->address ? slot : NULL;
}

void heap_grow(struct heap *heap)
{
	struct block *old = heap->blocks;
	size_t old_capacity = heap->capacity;

	heap->capacity = old_capacity ? old_capacity * 2 : 64;
	heap->blocks = hash_table_allocate(heap->capacity, sizeof(*heap->blocks));
	for (size_t i = 0; i < old_capacity; i++) {
		if (old[i].address)
			*heap_probe(heap, old[i].address) = old[i];
	}
	free(old);
}

void heap_end_unfreed(struct heap *heap, const struct block *old, int64_t time)
{
	heap_credit(heap, old, time);
	++*hash_map_slot(&heap->owed_by_address, old->address);
	heap->owed++;
	heap->count--;
}

struct block heap_free_by_realloc(struct heap *heap, uint64_t address, uint32_t thread,
				  int64_t time)
{
	/* A thread that is late with its realloc cannot have allocated the newer block meanwhile.
	 */
	if (heap->owed && hash_map_get(&heap->owed_by_address, address) &&
	    heap_probe(heap, address)->thread != thread) {
		--*hash_map_slot(&heap->owed_by_address, address);
		heap->owed--;
		return (struct block){ 0 };
	}
	return heap_free(heap, address, time);
}
