/* SPDX-License-Identifier: MIT */
#include "recorder/scan/marking.h"

#include <sys/param.h>

#include "recorder/scan/mappings.h"
#include "recorder/scan/memory_map.h"

#define REACHED UINT32_MAX
#define POINTER_MASK ((uintptr_t) ((UINT64_C(1) << ADDRESS_BITS) - 1))

enum {
	/*
	 * From this size on, reading pagemap to skip unused pages is cheaper than reading them all.
	 */
	LARGE_BLOCK = 64 << 10,
	/* A tagged pointer may have more tags in its low bits. */
	LOW_TAGS = 16,
};

typedef uintptr_t __attribute__((may_alias)) any_word;

struct listed_block {
	uintptr_t start, end;
	uint32_t mark; /* REACHED, or the last lost block that was found to point to this one */
	union {
		uint32_t doubts; /* while unreached: a bit for each enum scan_word that applies */
		uint32_t next_pending; /* once reached: the next block that is still to be read */
	};
};

/* Sorted by address, starting at index 1. Block 0 is empty, and stands for "no block". */
static struct listed_block *blocks;
static uint32_t block_count, first_pending, holder;
static lost_visitor *visit_word;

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

			/* Other pages can keep 0, which avoids touching the table's memory. */
			if (region->has_bits[page] || (block_count && !blocks[block_count].end))
				region->blocks_before[page] = block_count;
			if (region->has_bits[page])
				list_page(region, page, address);
		}
	}
	return true;
}

/*
 * Returns the last block that begins at or before the address. It may return 0 if that block ends
 * before the address.
 */
static ALWAYS_INLINE uint32_t last_block_from(uintptr_t address)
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
	return number;
}

/* The number of the block that the address lies in, or 0. */
static ALWAYS_INLINE uint32_t block_at(uintptr_t address)
{
	const uint32_t number = last_block_from(address);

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

static void doubt(uint32_t number, enum scan_word kind)
{
	if (blocks[number].mark != REACHED)
		blocks[number].doubts |= 1U << kind;
}

/* Interpreters store pointers in NaNs, and other programs use only the top byte for tags. */
static bool has_usual_tag(uint64_t word)
{
	return (word >> 51 & 0xfff) == 0xfff || !(word << 8 >> 8 >> ADDRESS_BITS);
}

/*
 * Follows a word that points into a block once its high bits are dropped. A gigabyte of random
 * words has hundreds that point into a large heap in this way. So the word counts as a pointer only
 * if it has a usual tag and leads to the block's start. If only one of those holds, it is noted as
 * a doubt.
 */
static uint32_t follow_tagged(uintptr_t word, uint32_t number)
{
	const bool is_at_start = (word & POINTER_MASK) - blocks[number].start < LOW_TAGS;

	if (is_at_start && has_usual_tag(word))
		return number;
	if (is_at_start || has_usual_tag(word))
		doubt(number, SCAN_TAGGED);
	return 0;
}

/* A range of words that are safe to read. */
struct word_range {
	const any_word *first, *end;
};

/* A std::vector is three pointers: to its block, past its last item, and past its capacity. */
static bool is_end_of_vector(const any_word *word, struct word_range range,
			     const struct listed_block *block)
{
	return (word - range.first >= 2 && word[-2] == block->start &&
		word[-1] - block->start <= block->end - block->start) ||
	       (word > range.first && word + 1 < range.end && word[-1] == block->start &&
		word[1] == *word);
}

/*
 * Handles a pointer just past the end of the block "before". If the allocator puts no headers
 * between blocks, it is also a pointer to the start of the next block, "number".
 */
static NOINLINE uint32_t follow_past_end(const any_word *word, struct word_range range,
					 uint32_t before, uint32_t number)
{
	const struct listed_block *block = &blocks[before];

	/* The block of new T[0] holds only the element count, which is 0. */
	if (block->end - block->start <= 2 * sizeof(uint64_t) &&
	    !((const any_word *) block->end)[-1])
		doubt(before, SCAN_EMPTY_ARRAY);
	if (!number || !is_end_of_vector(word, range, block))
		return number;
	doubt(number, SCAN_VECTOR_END);
	return 0;
}

/* Returns the block that the word certainly points to, or 0. Possible targets get a doubt. */
static ALWAYS_INLINE uint32_t follow(const any_word *word, struct word_range range)
{
	const uintptr_t address = *word & POINTER_MASK;
	const uint32_t last = last_block_from(address);
	const uint32_t number = address < blocks[last].end ? last : 0;
	uint32_t before;

	if (address != *word)
		return number ? follow_tagged(*word, number) : 0;
	if (address < SMALLEST_PAGE)
		return 0;
	before = address % SMALLEST_PAGE ? last - (blocks[last].start == address)
					 : block_at(address - 1);
	return blocks[before].end == address ? follow_past_end(word, range, before, number)
					     : number;
}

void marking_add_pointer(uintptr_t pointer)
{
	reach(block_at(pointer & POINTER_MASK));
}

void marking_add_roots(uintptr_t start, uintptr_t end, root_filter *is_false)
{
	const struct word_range range = { (const any_word *) roundup(start, sizeof(start)),
					  (const any_word *) (end & -sizeof(end)) };

	for (const any_word *word = range.first; word < range.end;) {
		uint32_t number = block_at((uintptr_t) word);

		if (number) {
			word = (const any_word *) blocks[number].end;
			continue;
		}
		number = block_at(*word & POINTER_MASK);
		if (!number || !is_false((uintptr_t) word, *word & POINTER_MASK,
					 blocks[number].start, blocks[number].end))
			reach(follow(word, range));
		word++;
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
	const struct word_range range = { (const any_word *) start, (const any_word *) end };

	for (const any_word *word = range.first; word < range.end; word++)
		reach(follow(word, range));
}

void marking_spread(void)
{
	while (first_pending) {
		uint32_t number = first_pending;

		first_pending = blocks[number].next_pending;
		read_block(number, reach_from);
	}
}

/*
 * Emits the lost blocks that a lost block points to. Here any tagged word that leads to a block's
 * start counts as a pointer.
 */
static void visit_held(uintptr_t start, uintptr_t end)
{
	const struct word_range range = { (const any_word *) start, (const any_word *) end };

	for (const any_word *word = range.first; word < range.end; word++) {
		const uintptr_t address = *word & POINTER_MASK;
		const uint32_t held = block_at(address);

		if (!held || held == holder || blocks[held].mark == REACHED ||
		    blocks[held].mark == holder)
			continue;
		if (address != *word ? address - blocks[held].start < LOW_TAGS
				     : blocks[held - 1].end != address ||
					       !is_end_of_vector(word, range, &blocks[held - 1])) {
			blocks[held].mark = holder;
			visit_word(blocks[holder].start, SCAN_HELD, blocks[held].start);
		}
	}
}

void marking_visit_lost(lost_visitor *visit)
{
	visit_word = visit;
	for (holder = 1; holder <= block_count; holder++) {
		const struct listed_block *block = &blocks[holder];

		if (block->mark == REACHED)
			continue;
		visit(block->start, SCAN_BLOCK, 0);
		for (enum scan_word kind = SCAN_TAGGED; kind <= SCAN_EMPTY_ARRAY; kind++) {
			if (block->doubts >> kind & 1)
				visit(block->start, kind, block[-(kind == SCAN_VECTOR_END)].start);
		}
		read_block(holder, visit_held);
	}
}
