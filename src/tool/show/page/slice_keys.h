/* SPDX-License-Identifier: MIT */
/* How an event's slice is found. It is inline, since slice_calls.c does it for every call. */
#ifndef TOOL_SHOW_PAGE_SLICE_KEYS_H
#define TOOL_SHOW_PAGE_SLICE_KEYS_H

#include "tool/show/page/slices.h"

/* Keeps or drops the edges that were proposed up to this time. */
void slices_pass_edges(struct slices *slices, int64_t time);

static ALWAYS_INLINE uint32_t slot_of(struct slices *slices, int64_t time)
{
	time -= slices->whole->trace->first_time;
	if (unlikely(time >= slices->slots.next_proposal))
		slices_pass_edges(slices, time);
	return slots_find(&slices->slots, time);
}

static ALWAYS_INLINE uint32_t size_bin_of(const struct slices *slices, enum event_kind kind,
					  uint64_t size)
{
	if (!slices->slicing->has_histograms ||
	    !(event_kind_allocates(kind) || kind == EVENT_MMAP || kind == EVENT_MREMAP ||
	      kind == EVENT_THREAD_CREATE || kind == EVENT_MAPPING_ACCOUNT))
		return 0;
	return likely(size < SIZES_IN_TABLE) ? slices->size_bins[size] : bin_of(GROUP_SIZE, size);
}

/* A site's key has two parts, since the first stays the same over a long run of calls. */
static inline uint64_t key_of_run(const struct slice *slice, uint32_t label)
{
	uint64_t key = hash_number(hash_pair_key(label, slice->group));

	key = hash_number(key + hash_pair_key(slice->holder, slice->phase) + 1);
	return hash_number(key + hash_pair_key(slice->thread, slice->slot));
}

static ALWAYS_INLINE uint64_t key_of_site(uint64_t run, uint32_t stack, uint32_t name,
					  uint32_t size_bin)
{
	return run + hash_pair_key(name, stack) + ((uint64_t) size_bin << 58);
}

#endif
