/* SPDX-License-Identifier: MIT */
/*
 * The memory map records where the live heap blocks are, and who owns each page. The scan reads it
 * when the process exits. Threads and signal handlers update it without a lock.
 *
 * The address space is divided into regions of 256 MiB, whose tables are mapped on first use. The
 * tables take about a thirtieth of the size of the heap in use.
 */
#ifndef RECORDER_SCAN_MEMORY_MAP_H
#define RECORDER_SCAN_MEMORY_MAP_H

#include <stdint.h>

#include "common/base/compiler.h"
#include "common/system/system.h"

enum {
#ifdef __x86_64__
	ADDRESS_BITS = 47,
#else
	ADDRESS_BITS = sizeof(void *) == 8 ? 48 : 32,
#endif
	REGION_SHIFT = 28,
	REGION_PAGES = (1 << REGION_SHIFT) / SMALLEST_PAGE,
	/* The resolution of the map in bytes. No allocator puts two blocks closer together. */
	GRANULE = 8,
	WORDS_OF_PAGE = SMALLEST_PAGE / GRANULE / 64,
};

enum page_use {
	PAGE_UNKNOWN,
	PAGE_NO_ROOT,	     /* an allocator's memory, the tracer's, or dead stack */
	PAGE_PROGRAMS_BREAK, /* the program took the page with sbrk */
};

/* Describes the thread whose descriptor (glibc's struct pthread) begins in a page. */
struct thread_note {
	uint32_t pid : 23; /* of the process that created the thread, or 0 for no thread */
	uint32_t is_joinable : 1;
	uint32_t is_tracers : 1;
	uint32_t place : 7; /* the offset in the page, in units of THREAD_PLACE_UNIT */
};

#define THREAD_PLACE_UNIT (SMALLEST_PAGE >> 7)

struct region {
	/*
	 * Bitmaps with a bit for each granule. They mark the first and the last granule of each
	 * block.
	 */
	uint64_t firsts[REGION_PAGES][WORDS_OF_PAGE], lasts[REGION_PAGES][WORDS_OF_PAGE];
	uint8_t has_bits[REGION_PAGES];
	uint8_t uses[REGION_PAGES];
	struct thread_note threads[REGION_PAGES];
	/* Filled in by the scan. */
	uint32_t blocks_before[REGION_PAGES];
	bool has_allocators_tls[REGION_PAGES];
};

extern HIDDEN struct memory_map {
	struct region **regions; /* indexed by address; NULL unless a scan is wanted */
	size_t lowest, highest;	 /* the range of the regions that exist */
	bool is_incomplete;
} memory_map;

bool memory_map_init(void);

static ALWAYS_INLINE struct region *region_at(uintptr_t address)
{
	return (uint64_t) address >> ADDRESS_BITS
		       ? NULL
		       : load_acquire(&memory_map.regions[address >> REGION_SHIFT]);
}

static ALWAYS_INLINE size_t page_in_region(uintptr_t address)
{
	return address / SMALLEST_PAGE % REGION_PAGES;
}

static inline enum page_use page_use_at(uintptr_t address)
{
	const struct region *region = region_at(address);

	return region ? region->uses[page_in_region(address)] : PAGE_UNKNOWN;
}

static inline bool page_has_allocators_tls(uintptr_t address)
{
	const struct region *region = region_at(address);

	return region && region->has_allocators_tls[page_in_region(address)];
}

/*
 * Returns the first region whose number is at least *number, and updates *number. NULL at the end.
 */
struct region *memory_map_next_region(size_t *number);

void memory_map_add_block(uintptr_t block, size_t size);
bool memory_map_has_block(uintptr_t block);

/* The block must be in the map. Returns its size, rounded up to whole granules. */
size_t memory_map_remove_block(uintptr_t block, size_t likely_size);

/* Sets the use of every page that the range touches, and clears the thread notes of those pages. */
void memory_map_set_use(uintptr_t start, size_t size, enum page_use use);

/* Marks every page that the range touches as holding an allocator's thread-local variables. */
void memory_map_note_allocators_tls(uintptr_t start, size_t size);

/* Returns NULL if there is no memory. */
struct thread_note *memory_map_thread_note(uintptr_t descriptor);

/* Returns zeroed memory that the scan will not treat as a root, or NULL. */
void *memory_map_allocate(size_t size);

#endif
