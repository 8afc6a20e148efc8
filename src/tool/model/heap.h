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
void heap_allocate(struct heap *heap, const struct block *block, int64_t time);

/* NULL if no live block begins there. */
const struct block *heap_find(const struct heap *heap, uint64_t address);

/* Most of a lookup's time is spent waiting for memory. gcc drops a call that only prefetches. */
static ALWAYS_INLINE void heap_prefetch(const struct heap *heap, uint64_t address)
{
	/* A small table stays in the cache. */
	if (heap->capacity > 4096) {
		size_t home = hash_number(address) & (heap->capacity - 1);

		__builtin_prefetch(&heap->blocks[home]);
		__builtin_prefetch(&heap->blocks[(home + 2) & (heap->capacity - 1)]);
	}
}

/* Each returns the block that it ended, or one with no address if it knows none. */
struct block heap_free(struct heap *heap, uint64_t address, int64_t time);
struct block heap_free_by_realloc(struct heap *heap, uint64_t address, uint32_t thread,
				  int64_t time);

#endif
