/* SPDX-License-Identifier: MIT */
#include "recorder/scan/memory_map.h"

#include <sys/param.h>

#define REGION_COUNT ((size_t) 1 << (ADDRESS_BITS - REGION_SHIFT))

struct memory_map memory_map = { .lowest = SIZE_MAX };

void *memory_map_allocate(size_t size)
{
	void *memory = pages_map(size);

	if (memory)
		memory_map_set_use((uintptr_t) memory, size, PAGE_NO_ROOT);
	return memory;
}

bool memory_map_init(void)
{
	const size_t size = REGION_COUNT * sizeof(struct region *);

	memory_map.regions = pages_map(size);
	if (memory_map.regions)
		memory_map_set_use((uintptr_t) memory_map.regions, size, PAGE_NO_ROOT);
	return memory_map.regions;
}

static void widen(size_t *bound, size_t number, bool is_upward)
{
	size_t old = load_relaxed(bound);

	while ((is_upward ? number > old : number < old) &&
	       !__atomic_compare_exchange_n(bound, &old, number, true, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED))
		continue;
}

static COLD struct region *make_region(uintptr_t address)
{
	size_t number = address >> REGION_SHIFT;
	struct region *region = NULL;

	if (number < REGION_COUNT) {
		widen(&memory_map.lowest, number, false);
		widen(&memory_map.highest, number, true);
		region = pages_map_once((void **) &memory_map.regions[number], sizeof(*region));
	}
	if (region)
		memory_map_set_use((uintptr_t) region, sizeof(*region), PAGE_NO_ROOT);
	else
		store_relaxed(&memory_map.is_incomplete, true);
	return region;
}

static struct region *region_for(uintptr_t address)
{
	return region_at(address) ?: make_region(address);
}

struct region *memory_map_next_region(size_t *number)
{
	for (*number = MAX(*number, memory_map.lowest); *number <= memory_map.highest; ++*number) {
		if (memory_map.regions[*number])
			return memory_map.regions[*number];
	}
	return NULL;
}

static uint64_t *word_of(uint64_t (*bits)[WORDS_OF_PAGE], uintptr_t address)
{
	return &bits[page_in_region(address)][address / GRANULE / 64 % WORDS_OF_PAGE];
}

static uint64_t bit_of(uintptr_t address)
{
	return UINT64_C(1) << address / GRANULE % 64;
}

static void set_bit(struct region *region, uint64_t (*bits)[WORDS_OF_PAGE], uintptr_t address)
{
	if (!load_relaxed(&region->has_bits[page_in_region(address)]))
		store_relaxed(&region->has_bits[page_in_region(address)], true);
	__atomic_fetch_or(word_of(bits, address), bit_of(address), __ATOMIC_RELEASE);
}

/* The scan may stop a thread between the two stores, so the last bit is set before the first. */
void memory_map_add_block(uintptr_t block, size_t size)
{
	uintptr_t last = block + MAX(size, 1) - 1;
	struct region *of_first = region_for(block), *of_last = of_first;

	for (uintptr_t number = block >> REGION_SHIFT; of_last && number < last >> REGION_SHIFT;)
		of_last = region_for(++number << REGION_SHIFT);
	if (!of_last)
		return;
	set_bit(of_last, of_last->lasts, last);
	set_bit(of_first, of_first->firsts, block);
}

bool memory_map_has_block(uintptr_t block)
{
	struct region *region = region_at(block);

	return region && !(block % GRANULE) &&
	       load_relaxed(word_of(region->firsts, block)) & bit_of(block);
}

static bool is_last(uintptr_t address)
{
	struct region *region = region_at(address);

	return !region || load_relaxed(word_of(region->lasts, address)) & bit_of(address);
}

size_t memory_map_remove_block(uintptr_t block, size_t likely_size)
{
	uintptr_t last = (block + MAX(likely_size, 1) - 1) & -GRANULE;
	struct region *region = region_at(block);

	if (!is_last(last)) {
		for (last = block; !is_last(last);)
			last += GRANULE;
	}
	__atomic_fetch_and(word_of(region->firsts, block), ~bit_of(block), __ATOMIC_RELEASE);
	if ((region = region_at(last)))
		__atomic_fetch_and(word_of(region->lasts, last), ~bit_of(last), __ATOMIC_RELEASE);
	return last + GRANULE - block;
}

void memory_map_set_use(uintptr_t start, size_t size, enum page_use use)
{
	uintptr_t page = start / SMALLEST_PAGE, last = (start + size - 1) / SMALLEST_PAGE;

	while (size && page <= last) {
		uintptr_t stop = MIN(last, page | (REGION_PAGES - 1));
		struct region *region =
			use ? region_for(page * SMALLEST_PAGE) : region_at(page * SMALLEST_PAGE);

		/* Write only what differs, so that unused pages of the tables stay unallocated. */
		for (size_t i = page % REGION_PAGES; region && i <= stop % REGION_PAGES; i++) {
			if (region->uses[i] != use)
				region->uses[i] = use;
			if (region->threads[i].pid)
				region->threads[i] = (struct thread_note){ 0 };
		}
		page = stop + 1;
	}
}

void memory_map_note_allocators_tls(uintptr_t start, size_t size)
{
	for (uintptr_t page = start & -SMALLEST_PAGE; size && page < start + size;
	     page += SMALLEST_PAGE) {
		struct region *region = region_for(page);

		if (region)
			region->has_allocators_tls[page_in_region(page)] = true;
	}
}

struct thread_note *memory_map_thread_note(uintptr_t descriptor)
{
	struct region *region = region_for(descriptor);

	return region ? &region->threads[page_in_region(descriptor)] : NULL;
}
