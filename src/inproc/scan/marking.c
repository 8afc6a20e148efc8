#include "inproc/scan/marking.h"

#include <sys/param.h>

#include "inproc/scan/mappings.h"
#include "inproc/scan/memory_map.h"

#define REACHED UINT32_MAX
#define POINTER_MASK ((uintptr_t) ((UINT64_C(1) << ADDRESS_BITS) - 1))

enum {
	/* From this size on, asking which pages were used costs less than reading them all. */
	LARGE_BLOCK = 64 << 10
};

typedef uintptr_t __attribute__((may_alias)) any_word;

struct listed_block {
	uintptr_t start, end;
	uint32_t mark;	       /* REACHED, or the last lost block that was seen to hold it */
	uint32_t next_pending; /* among the reached ones that are still to be read */
};

/* In the order of their addresses, from 1. Number 0 holds no address. */
static struct listed_block *blocks;
static uint32_t block_count, first_pending, holder;
static void (*lost_visitor)(uintptr_t block, uintptr_t held);

static void list_page(const struct region *region, size_t page, uintptr_t address)
{
	for (int word = 0; word < WORDS_OF_PAGE; word++, address += 64 * GRANULE) {
		uint64_t firsts = region->firsts[page][word], lasts = region->lasts[page][word];

		for (uint64_t bits = firsts | lasts; bits; bits &= bits - 1) {
			int bit = __builtin_ctzll(bits);
			uintptr_t granule = address + (uintptr_t) bit * GRANULE;

			if (firsts >> bit & 1)
				blocks[++block_count].start = granule;
			if (lasts >> bit & 1 && block_count && !blocks[block_count].end)
				blocks[block_count].end = granule + GRANULE;
		}
	}
}

bool marking_begin(void)
{
	struct region *region;
	uint64_t count = 1;

	for (size_t number = 0; (region = memory_map_next_region(&number)); number++) {
		for (size_t page = 0; page < REGION_PAGES; page++) {
			for (int word = 0; region->has_bits[page] && word < WORDS_OF_PAGE; word++)
				count += __builtin_popcountll(region->firsts[page][word]);
		}
	}
	if (count >= MIN(REACHED, SIZE_MAX / sizeof(*blocks)) ||
	    !(blocks = memory_map_allocate(count * sizeof(*blocks))))
		return false;
	for (size_t number = 0; (region = memory_map_next_region(&number)); number++) {
		for (size_t page = 0; page < REGION_PAGES; page++) {
			uintptr_t address = number << REGION_SHIFT | page * SMALLEST_PAGE;

			/* Elsewhere 0 will do, and leaves the table's pages untouched. */
			if (region->has_bits[page] || (block_count && !blocks[block_count].end))
				region->blocks_before[page] = block_count;
			if (region->has_bits[page])
				list_page(region, page, address);
		}
	}
	return true;
}

/* The number of the block that the address lies in, or 0. */
static ALWAYS_INLINE uint32_t block_at(uintptr_t address)
{
	const struct region *region = region_at(address);
	size_t page = page_in_region(address), granule = address % SMALLEST_PAGE / GRANULE;
	uint32_t number;

	if (!region)
		return 0;
	number = region->blocks_before[page];
	if (region->has_bits[page]) {
		for (size_t word = 0; word < granule / 64; word++)
			number += __builtin_popcountll(region->firsts[page][word]);
		number += __builtin_popcountll(region->firsts[page][granule / 64]
					       << (63 - granule % 64));
	}
	return address < blocks[number].end ? number : 0;
}

static ALWAYS_INLINE void reach(uint32_t number)
{
	if (number && blocks[number].mark != REACHED) {
		blocks[number].mark = REACHED;
		blocks[number].next_pending = first_pending;
		first_pending = number;
	}
}

/* Interpreters keep a tag in a pointer's unused high bits. */
void marking_add_pointer(uintptr_t pointer)
{
	reach(block_at(pointer & POINTER_MASK));
}

void marking_add_roots(uintptr_t start, uintptr_t end, root_filter *is_false)
{
	for (uintptr_t at = roundup(start, sizeof(at)); at + sizeof(at) <= end;) {
		uint32_t number = block_at(at);
		uintptr_t pointer;

		if (number) {
			at = blocks[number].end;
			continue;
		}
		pointer = *(const any_word *) at & POINTER_MASK;
		number = block_at(pointer);
		if (number && !is_false(at, pointer, blocks[number].start, blocks[number].end))
			reach(number);
		at += sizeof(at);
	}
}

static ALWAYS_INLINE void read_block(uint32_t number, range_visitor *visit)
{
	const struct listed_block *block = &blocks[number];

	if (block->end >= block->start + LARGE_BLOCK)
		mappings_visit_written(block->start, block->end, true, visit);
	else
		visit(block->start, block->end);
}

static void reach_from(uintptr_t start, uintptr_t end)
{
	for (const any_word *word = (any_word *) start; word < (any_word *) end; word++)
		reach(block_at(*word & POINTER_MASK));
}

void marking_spread(void)
{
	while (first_pending) {
		uint32_t number = first_pending;

		first_pending = blocks[number].next_pending;
		read_block(number, reach_from);
	}
}

static void visit_held(uintptr_t start, uintptr_t end)
{
	for (const any_word *word = (any_word *) start; word < (any_word *) end; word++) {
		uint32_t held = block_at(*word & POINTER_MASK);

		if (held && held != holder && blocks[held].mark != REACHED &&
		    blocks[held].mark != holder) {
			blocks[held].mark = holder;
			lost_visitor(blocks[holder].start, blocks[held].start);
		}
	}
}

void marking_visit_lost(void (*visit)(uintptr_t block, uintptr_t held))
{
	lost_visitor = visit;
	for (holder = 1; holder <= block_count; holder++) {
		if (blocks[holder].mark != REACHED) {
			visit(blocks[holder].start, 0);
			read_block(holder, visit_held);
		}
	}
}
