/* SPDX-License-Identifier: MIT */
/* What the split and the cures know about each allocator. */
#ifndef TOOL_ANALYSE_RESIDENT_ALLOCATOR_MODELS_H
#define TOOL_ANALYSE_RESIDENT_ALLOCATOR_MODELS_H

#include "tool/analyse/resident/page_table.h"
#include "tool/model/process.h"

enum allocator_kind {
	ALLOCATOR_GLIBC,
	ALLOCATOR_JEMALLOC,
	ALLOCATOR_TCMALLOC,
	ALLOCATOR_MIMALLOC,
	ALLOCATOR_KIND_COUNT
};

struct address_span {
	uint64_t start, end;
};

struct allocator_model {
	const char *name;
	const char *library; /* how the name of its module begins */
	/* The memory that cannot go back while the block is live. NULL for the block's own pages.
	 */
	struct address_span (*span_of)(uint64_t address, uint64_t size, uint64_t page_size);
	/* About how much its caches of freed blocks keep after a burst, whatever the cure. */
	int64_t cached;
	/* How much of the start of [heap] it takes for its own tables. */
	uint64_t first_bookkeeping;
	const char *cure_code, *cure;
};

extern const struct allocator_model allocator_models[ALLOCATOR_KIND_COUNT];

/* Returns ALLOCATOR_GLIBC for any module that is none of the others, and for NULL. */
enum allocator_kind allocator_of_module(const struct module *module);

/* Whether the region has the shape of the heaps that glibc maps for its further arenas. */
bool region_is_arena(const struct page_list_region *region);

/*
 * The addresses in such a region that belong to the arena's newest heap. malloc_trim does not reach
 * the free memory at the end of that heap. The span is empty if the region's heaps are all full.
 */
struct address_span newest_heap_of(const struct page_list_region *arena);

#endif
