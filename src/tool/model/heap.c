#include "tool/model/heap.h"

void heap_deinit(struct heap *heap)
{
	ledger_deinit(&heap->ledger);
	hash_map_deinit(&heap->owed_by_address);
	free(heap->blocks);
}

static size_t home_of(const struct heap *heap, uint64_t address)
{
	return hash_number(address) & (heap->capacity - 1);
}

/* The address's slot, or the unused one where it belongs. */
static ALWAYS_INLINE struct block *probe(const struct heap *heap, uint64_t address)
{
	size_t i = home_of(heap, address);

	while (heap->blocks[i].address && heap->blocks[i].address != address)
		i = (i + 1) & (heap->capacity - 1);
	return &heap->blocks[i];
}

const struct block *heap_find(const struct heap *heap, uint64_t address)
{
	const struct block *slot = heap->count ? probe(heap, address) : NULL;

	return slot && slot->address ? slot : NULL;
}

static COLD void grow(struct heap *heap)
{
	struct block *old = heap->blocks;
	size_t old_capacity = heap->capacity;

	heap->capacity = old_capacity ? old_capacity * 2 : 64;
	heap->blocks = hash_table_allocate(heap->capacity, sizeof(*heap->blocks));
	for (size_t i = 0; i < old_capacity; i++) {
		if (old[i].address)
			*probe(heap, old[i].address) = old[i];
	}
	free(old);
}

/* Moves later blocks back into the gap, so that no probe stops short of them. */
static ALWAYS_INLINE void vacate(struct heap *heap, struct block *slot)
{
	size_t mask = heap->capacity - 1, gap = slot - heap->blocks;

	for (size_t i = (gap + 1) & mask; heap->blocks[i].address; i = (i + 1) & mask) {
		if (((i - home_of(heap, heap->blocks[i].address)) & mask) >= ((i - gap) & mask)) {
			heap->blocks[gap] = heap->blocks[i];
			gap = i;
		}
	}
	heap->blocks[gap] = (struct block){ 0 };
	heap->count--;
}

static ALWAYS_INLINE void credit(struct heap *heap, const struct block *block, int64_t time)
{
	ledger_change(&heap->ledger, block->account, (struct holding){ -block->size, -1 }, time);
}

static COLD void end_unfreed_block(struct heap *heap, const struct block *old, int64_t time)
{
	credit(heap, old, time);
	++*hash_map_slot(&heap->owed_by_address, old->address);
	heap->owed++;
	heap->count--;
}

void heap_allocate(struct heap *heap, const struct block *block, int64_t time)
{
	struct block *slot;

	if (unlikely(heap->count * 2 >= heap->capacity))
		grow(heap);
	slot = probe(heap, block->address);
	if (unlikely(slot->address))
		end_unfreed_block(heap, slot, time);
	heap->count++;
	*slot = *block;
	ledger_change(&heap->ledger, block->account, (struct holding){ block->size, 1 }, time);
}

struct block heap_free(struct heap *heap, uint64_t address, int64_t time)
{
	struct block *slot = heap->count ? probe(heap, address) : NULL;
	struct block block = slot ? *slot : (struct block){ 0 };

	if (block.address) {
		credit(heap, &block, time);
		vacate(heap, slot);
	}
	return block;
}

struct block heap_free_by_realloc(struct heap *heap, uint64_t address, uint32_t thread,
				  int64_t time)
{
	/* A thread that is late with its realloc cannot have allocated the newer block meanwhile.
	 */
	if (heap->owed && hash_map_get(&heap->owed_by_address, address) &&
	    probe(heap, address)->thread != thread) {
		--*hash_map_slot(&heap->owed_by_address, address);
		heap->owed--;
		return (struct block){ 0 };
	}
	return heap_free(heap, address, time);
}
