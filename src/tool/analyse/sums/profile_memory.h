/* SPDX-License-Identifier: MIT */
/* The part of a profile that follows heaps, mappings and threads that must be joined. */
#ifndef TOOL_ANALYSE_SUMS_PROFILE_MEMORY_H
#define TOOL_ANALYSE_SUMS_PROFILE_MEMORY_H

#include "tool/analyse/sums/profile.h"

void profile_add_heap_event(struct profile *profile, struct thread_activity *activity,
			    const struct event *event, uint32_t site);
void profile_add_mapping_event(struct profile *profile, const struct event *event, uint32_t site);
void profile_add_mapping_account(struct profile *profile, const struct event *event);
void profile_add_allocator_total(struct profile *profile, const struct event *event);
void profile_add_thread_event(struct profile *profile, const struct event *event, bool is_selected);
void profile_add_scan_event(struct profile *profile, const struct event *event);

/* The name is a custom allocator's, or 0 for malloc. */
struct heap *profile_heap(struct profile *profile, const struct process *process, uint32_t name);

/* With scans: where a block that is live, or has just been freed, came from. */
struct origin profile_origin_of(const struct profile *profile, const site_list *sites,
				const struct heap *heap, const struct block *block);

/* A call of this kind, with this stack, has ended one of the account's blocks. */
void profile_note_release(struct profile *profile, const struct account *account, int64_t size,
			  uint32_t stack, enum event_kind kind);

/* The number of a site's account in the heap, for blocks that were not sampled. */
static ALWAYS_INLINE uint32_t profile_account(const struct profile *profile, struct heap *heap,
					      struct site *site)
{
	if (unlikely(site->last_heap != heap->number)) {
		uint32_t number = site - profile->sites.items + 1;

		site->last_account = site->last_heap ? ledger_account(&heap->ledger, number)
						     : ledger_new_account(&heap->ledger, number);
		site->last_heap = heap->number;
	}
	return site->last_account;
}

#endif
