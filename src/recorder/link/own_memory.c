/* SPDX-License-Identifier: MIT */
#include "recorder/link/own_memory.h"

#include <sys/param.h>

#include "recorder/link/tracer_costs.h"

enum {
	/* Each thread needs two or three. A mapping that does not fit counts as the program's. */
	MAX_RANGES = 1 << 14
};

bool own_memory_would_be_locked;
void (*own_memory_observer)(uintptr_t start, size_t size, bool is_mapped);

static struct address_range ranges[MAX_RANGES];
static unsigned range_count;

void own_memory_add(uintptr_t start, size_t size)
{
	const unsigned index = __atomic_fetch_add(&range_count, 1, __ATOMIC_RELAXED);

	if (index >= MAX_RANGES) {
		store_relaxed(&range_count, MAX_RANGES);
		return;
	}
	store_relaxed(&ranges[index].start, start);
	store_release(&ranges[index].end, roundup(start + size, (size_t) getpagesize()));
}

static unsigned count_ranges(void)
{
	return MIN(load_relaxed(&range_count), MAX_RANGES);
}

void own_memory_visit(void (*visit)(uintptr_t start, size_t size, bool is_mapped))
{
	for (unsigned i = 0; i < count_ranges(); i++) {
		const uintptr_t end = load_acquire(&ranges[i].end);
		const uintptr_t start = load_relaxed(&ranges[i].start);

		if (start < end)
			visit(start, end - start, true);
	}
}

static void tell_observer(uintptr_t start, size_t size, bool is_mapped)
{
	__typeof__(own_memory_observer) observer = load_relaxed(&own_memory_observer);

	if (observer && start)
		observer(start, size, is_mapped);
}

size_t own_memory_size(void)
{
	size_t size = 0;

	for (unsigned i = 0; i < count_ranges(); i++) {
		const uintptr_t end = load_acquire(&ranges[i].end);

		size += end - MIN(load_relaxed(&ranges[i].start), end);
	}
	return size;
}

struct address_range own_memory_first_in(struct address_range range)
{
	struct address_range first = { range.end, range.end };

	for (unsigned i = 0; i < count_ranges(); i++) {
		const uintptr_t end = MIN(load_acquire(&ranges[i].end), range.end);
		const uintptr_t start = MAX(load_relaxed(&ranges[i].start), range.start);

		if (start < end && start < first.start)
			first = (struct address_range){ start, end };
	}
	return first;
}

/*
 * Under MCL_FUTURE, this maps one page, unlocks it, and grows it with mremap. A mapping keeps its
 * flags when it grows, so only one page is ever locked, and only for a moment.
 */
static void *map_listed(size_t size, int flags, int file)
{
	const size_t first_size = load_relaxed(&own_memory_would_be_locked) ? 1 : size;
	void *memory = kernel_map(first_size, flags, file);

	if (memory && first_size < size) {
		void *first = memory;

		system_call(SYS_munlock, first, first_size);
		memory = address_or_null(
			system_call(SYS_mremap, first, first_size, size, (long) MREMAP_MAYMOVE));
		if (!memory)
			system_call(SYS_munmap, first, first_size);
	}
	if (memory)
		own_memory_add((uintptr_t) memory, size);
	return memory;
}

void *own_memory_map_file(int file, size_t size)
{
	return map_listed(size, MAP_SHARED, file);
}

static void *map_pages(size_t size)
{
	/* Under MCL_FUTURE the kernel faults the first page in, and no perf event shows that. */
	struct thread_usage before;
	const bool is_counted = load_relaxed(&own_memory_would_be_locked) && explained_usage &&
				thread_usage_read(&before);
	void *memory = map_listed(size, PRIVATE_PAGES, -1);

	if (is_counted)
		tracer_costs_excuse_since(&before);
	if (memory && load_relaxed(&tracer_prefaults))
		tracer_prefault((uintptr_t) memory, size, true);
	tell_observer((uintptr_t) memory, size, true);
	return memory;
}

/* The mapping is nearly always the latest one in the list. Its entry is then reused. */
static void forget_pages(const void *start)
{
	for (unsigned count = count_ranges(), i = count; i--;) {
		uintptr_t end;

		if (load_relaxed(&ranges[i].start) == (uintptr_t) start &&
		    (end = __atomic_exchange_n(&ranges[i].end, 0, __ATOMIC_RELEASE))) {
			if (i + 1 == count)
				__atomic_compare_exchange_n(&range_count, &count, i, false,
							    __ATOMIC_RELEASE, __ATOMIC_RELAXED);
			tell_observer((uintptr_t) start, end - (uintptr_t) start, false);
			return;
		}
	}
}

const struct page_source own_memory = { map_pages, forget_pages };

/*
 * Under MCL_FUTURE, either the mmap fails for RLIMIT_MEMLOCK, or madvise refuses the locked page.
 */
void own_memory_find_out_locking(void)
{
	void *page = kernel_map(1, PRIVATE_PAGES, -1);

	own_memory_would_be_locked =
		!page || system_call(SYS_madvise, page, 1L, (long) MADV_DONTNEED);
	if (page)
		system_call(SYS_munmap, page, 1L);
}
