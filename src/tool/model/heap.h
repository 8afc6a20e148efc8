/* The live blocks of one allocator in one process. */
#ifndef TOOL_MODEL_HEAP_H
#define TOOL_MODEL_HEAP_H

#include "tool/model/ledger.h"
#include "tool/model/process.h"

struct block {
	uint64_t address; /* 0 in an unused slot */
	int64_t size;
	uint32_t account;
	uint32_t thread; /* the number of the one that allocated it */
};

struct heap {
	const struct process *process;
	uint32_t number; /* from 1, unique in the profile */
	uint32_t name;	 /* in the strings; 0 for malloc */
	struct ledger ledger;
	int64_t allocations, bytes;
	struct holding leaked;
	int64_t followed_since; /* the time of the first allocation that it keeps, or 0 */

	struct block *blocks;
	size_t capacity, count;
	/*
	 * A realloc is recorded after it has freed its old block, so another thread's allocation at
	 * that address can be recorded first. That ends the old block, and the realloc is then
	 * owed.
	 */
	struct hash_map owed_by_address;
	uint64_t owed;
};

void heap_deinit(struct heap *heap);

/* NULL if no live block begins there. */
const struct block *heap_find(const struct heap *heap, uint64_t address);

static inline size_t heap_home_of(const struct heap *heap, uint64_t address)
{
	return hash_number(address) & (heap->capacity - 1);
}

/* The address's slot, or the unused one where it belongs. */
static ALWAYS_INLINE struct block *heap_probe(const struct heap *heap, uint64_t address)
{
	size_t i = heap_home_of(heap, address);

	while (heap->blocks[i].address && heap->blocks[i].address != address)
		i = (i + 1) & (heap->capacity - 1);
	return &heap->blocks[i];
}

/* Most of a lookup's time is spent waiting for memory. gcc drops a call that only prefetches. */
static ALWAYS_INLINE void heap_prefetch(const struct heap *heap, uint64_t address)
{
	/* A small table stays in the cache. */
	if (heap->capacity > 4096) {
		size_t home = heap_home_of(heap, address);

		__builtin_prefetch(&heap->blocks[home]);
		__builtin_prefetch(&heap->blocks[(home + 2) & (heap->capacity - 1)]);
	}
}

/* Moves later blocks back into the gap, so that no probe stops short of them. */
static ALWAYS_INLINE void heap_vacate(struct heap *heap, struct block *slot)
{
	size_t mask = heap->capacity - 1, gap = slot - heap->blocks;

	for (size_t i = (gap + 1) & mask; heap->blocks[i].address; i = (i + 1) & mask) {
		if (((i - heap_home_of(heap, heap->blocks[i].address)) & mask) >=
		    ((i - gap) & mask)) {
			heap->blocks[gap] = heap->blocks[i];
			gap = i;
		}
	}
	heap->blocks[gap] = (struct block){ 0 };
	heap->count--;
}

static ALWAYS_INLINE void heap_credit(struct heap *heap, const struct block *block, int64_t time)
{
	ledger_change(&heap->ledger, block->account, (struct holding){ -block->size, -1 }, time);
}

/* The rare parts of heap_allocate. */
COLD void heap_grow(struct heap *heap);
COLD void heap_end_unfreed(struct heap *heap, const struct block *old, int64_t time);

static ALWAYS_INLINE void heap_allocate(struct heap *heap, const struct block *block, int64_t time)
{
	struct block *slot;

	if (unlikely(heap->count * 2 >= heap->capacity))
		heap_grow(heap);
	slot = heap_probe(heap, block->address);
	if (unlikely(slot->address))
		heap_end_unfreed(heap, slot, time);
	heap->count++;
	*slot = *block;
	ledger_change(&heap->ledger, block->account, (struct holding){ block->size, 1 }, time);
}

/* Both ways to free return the block that they ended, or one with no address if they know none. */
static ALWAYS_INLINE struct block heap_free(struct heap *heap, uint64_t address, int64_t time)
{
	struct block *slot = heap->count ? heap_probe(heap, address) : NULL;
	struct block block = slot ? *slot : (struct block){ 0 };

	if (block.address) {
		heap_credit(heap, &block, time);
		heap_vacate(heap, slot);
	}
	return block;
}

struct block heap_free_by_realloc(struct heap *heap, uint64_t address, uint32_t thread,
				  int64_t time);

#endif
