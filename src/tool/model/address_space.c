/* SPDX-License-Identifier: MIT */
#include "tool/model/address_space.h"

#include <string.h>

/* As Linux has them on every common architecture; the trace may come from another machine. */
enum {
	USUAL_PAGE_SIZE = 4096, /* for a trace that does not say */
	FLAG_MAP_FIXED = 0x10,
	FLAG_MREMAP_FIXED = 2,
	FLAG_MREMAP_DONTUNMAP = 4,
};

void address_space_deinit(struct address_space *space)
{
	ledger_deinit(&space->ledger);
	vector_deinit(&space->ranges);
}

static uint64_t end_of(const struct event *event, uint64_t start, uint64_t length)
{
	uint64_t page = event->thread->process->page_size ?: USUAL_PAGE_SIZE;

	return (start + length + page - 1) / page * page;
}

static size_t first_starting_before(const struct address_space *space, uint64_t address)
{
	size_t low = 0, high = space->ranges.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (space->ranges.items[middle].start >= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void insert(struct address_space *space, size_t index, struct mapped_range range)
{
	vector_push(&space->ranges, range);
	memmove(space->ranges.items + index + 1, space->ranges.items + index,
		(space->ranges.count - 1 - index) * sizeof(range));
	space->ranges.items[index] = range;
}

/* Returns whether anything was there. A thread of 0 spares no early range. */
static bool unmap(struct address_space *space, uint64_t start, uint64_t end, uint32_t thread,
		  int64_t time)
{
	size_t i = first_starting_before(space, end);
	bool has_unmapped = false;

	while (start < end && i < space->ranges.count && space->ranges.items[i].end > start) {
		struct mapped_range *range = &space->ranges.items[i];
		struct mapped_range above = *range, below = *range;

		if (thread && range->early_thread && range->early_thread != thread) {
			range->early_thread = 0;
			i++;
			continue;
		}
		above.start = end < above.end ? end : above.end;
		below.end = start > below.start ? start : below.start;
		ledger_change(&space->ledger, range->account,
			      (struct holding){ .bytes = below.end - above.start }, time);
		space->whole -= (int64_t) (above.start - below.end);
		memmove(range, range + 1, (--space->ranges.count - i) * sizeof(*range));
		if (above.start < above.end)
			insert(space, i++, above);
		if (below.start < below.end)
			insert(space, i++, below);
		has_unmapped = true;
	}
	return has_unmapped;
}

void address_space_apply(struct address_space *space, const struct event *event, uint32_t account)
{
	struct mapped_range range = { event->mapping.address,
				      end_of(event, event->mapping.address, event->mapping.size),
				      account, 0 };
	uint32_t thread = event->thread->number;
	bool is_fixed = event->mapping.flags &
			(event->kind == EVENT_MMAP ? FLAG_MAP_FIXED : FLAG_MREMAP_FIXED);

	if (!event->mapping.address || range.end <= range.start)
		return;
	if (event->kind == EVENT_MUNMAP) {
		unmap(space, range.start, range.end, thread, event->time);
		return;
	}
	if (event->kind == EVENT_MREMAP && !(event->mapping.flags & FLAG_MREMAP_DONTUNMAP))
		unmap(space, event->mapping.old_address,
		      end_of(event, event->mapping.old_address, event->mapping.old_size), thread,
		      event->time);
	if (unmap(space, range.start, range.end, 0, event->time) && !is_fixed)
		range.early_thread = thread;
	insert(space, first_starting_before(space, range.end), range);
	space->whole += (int64_t) (range.end - range.start);
	space->whole_peak = MAX(space->whole_peak, space->whole);
	ledger_change(&space->ledger, account, (struct holding){ .bytes = range.end - range.start },
		      event->time);
}
