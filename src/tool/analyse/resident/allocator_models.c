/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/allocator_models.h"

#include <sys/param.h>

#include "tool/base/util/size.h"
#include "tool/base/util/strings.h"

/* glibc aligns each heap to its largest size, which is smaller in a 32-bit process. */
#define LARGEST_HEAP (64 * MEBIBYTE)
#define LARGEST_32_BIT_HEAP MEBIBYTE

static struct address_span aligned_around(uint64_t address, uint64_t size, uint64_t alignment)
{
	return (struct address_span){ address & -alignment,
				      (address + size + alignment - 1) & -alignment };
}

/* Multiples of 16 up to 128, and then four classes for each doubling. */
static uint64_t jemalloc_size_class(uint64_t size)
{
	const uint64_t step = size <= 128 ? 16 : UINT64_C(1) << (61 - __builtin_clzll(size - 1));

	return size <= 8 ? 8 : (size + step - 1) & -step;
}

/*
 * A slab is the fewest pages that its size class divides. So of the pages before a block, only the
 * slab's first lies a whole number of blocks away. A large block has one page of padding.
 */
static struct address_span jemalloc_span(uint64_t address, uint64_t size, uint64_t page_size)
{
	const uint64_t class = jemalloc_size_class(size), page = address & -page_size;
	const uint64_t pages = class / MIN(class & -class, page_size);

	if (class >= 4 * page_size)
		return (struct address_span){ page, page + class + page_size };
	for (uint64_t start = page; page - start < pages * page_size; start -= page_size) {
		if ((address - start) % class == 0)
			return (struct address_span){ start, start + pages * page_size };
	}
	return aligned_around(address, size, page_size);
}

/* A span of small blocks is one page of 8 KiB. Larger blocks lie about eight to a span. */
static struct address_span tcmalloc_span(uint64_t address, uint64_t size, uint64_t page_size)
{
	const bool is_medium = size > KIBIBYTE && size < 32 * KIBIBYTE;
	const uint64_t span =
		is_medium ? MIN(UINT64_C(16) << (63 - __builtin_clzll(size - 1)), 64 * KIBIBYTE)
			  : 8 * KIBIBYTE;

	return aligned_around(address, size, MAX(span, page_size));
}

/* Small blocks lie in pages of 64 KiB, and medium ones in pages of 512 KiB. */
static struct address_span mimalloc_span(uint64_t address, uint64_t size, uint64_t page_size)
{
	const bool is_medium = size > 16 * KIBIBYTE && size <= 128 * KIBIBYTE;

	return aligned_around(address, size, MAX((is_medium ? 512 : 64) * KIBIBYTE, page_size));
}

const struct allocator_model allocator_models[ALLOCATOR_KIND_COUNT] = {
	[ALLOCATOR_GLIBC] = { .name = "glibc",
			      .library = "libc.so",
			      .cure_code = "malloc_trim",
			      .cure = "Call malloc_trim(0)" },
	[ALLOCATOR_JEMALLOC] = { .name = "jemalloc",
				 .library = "libjemalloc",
				 .span_of = jemalloc_span,
				 .cached = MEBIBYTE,
				 .cure_code = "jemalloc_decay",
				 .cure = "Set MALLOC_CONF=dirty_decay_ms:0,muzzy_decay_ms:0" },
	[ALLOCATOR_TCMALLOC] = { .name = "tcmalloc",
				 .library = "libtcmalloc",
				 .span_of = tcmalloc_span,
				 .cached = 3 * MEBIBYTE,
				 .first_bookkeeping = 8 * MEBIBYTE,
				 .cure_code = "tcmalloc_release",
				 .cure = "Call MallocExtension_ReleaseFreeMemory()" },
	[ALLOCATOR_MIMALLOC] = { .name = "mimalloc",
				 .library = "libmimalloc",
				 .span_of = mimalloc_span,
				 .cure_code = "mimalloc_delay",
				 .cure = "Set MIMALLOC_PURGE_DELAY=0 (before mimalloc 2.1, MIMALLOC_DECOMMIT_DELAY=0)" },
};

enum allocator_kind allocator_of_module(const struct module *module)
{
	for (enum allocator_kind kind = 0; module && kind < ALLOCATOR_KIND_COUNT; kind++) {
		if (string_starts_with(module->name, allocator_models[kind].library))
			return kind;
	}
	return ALLOCATOR_GLIBC;
}

static uint64_t heap_size_at(const struct page_list_region *region)
{
	return region->start > UINT32_MAX ? LARGEST_HEAP : LARGEST_32_BIT_HEAP;
}

bool region_is_arena(const struct page_list_region *region)
{
	return region->flags & REGION_IS_UNRESERVED && region->start % heap_size_at(region) == 0;
}

/* glibc begins a new heap when a block does not fit, so a full heap may end a little early. */
struct address_span newest_heap_of(const struct page_list_region *arena)
{
	const uint64_t size = heap_size_at(arena), used = (arena->end - arena->start) % size;

	return (struct address_span){ arena->end - (used < size - size / 64 ? used : 0),
				      arena->end };
}
