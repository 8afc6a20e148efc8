/* SPDX-License-Identifier: MIT */
/* What the files of the heap's analyser share among themselves. */
#ifndef TOOL_ANALYSE_HEAP_HEAP_PARTS_H
#define TOOL_ANALYSE_HEAP_HEAP_PARTS_H

#include "tool/analyse/heap/heap_analyser.h"

/* These four take events. */
void heap_add_event(struct profile *profile, const struct event *event, uint32_t site);
void heap_add_resource_event(struct profile *profile, const struct event *event, uint32_t site);
void heap_add_thread_event(struct profile *profile, const struct event *event, bool is_selected);
void heap_add_allocator_total(struct profile *profile, const struct event *event);

/* The name is a custom allocator's, or 0 for malloc. */
struct heap *profile_heap(struct profile *profile, const struct process *process, uint32_t name);

/* Notes that a call of this kind, with this stack, has ended one of the account's blocks. */
void profile_note_release(struct profile *profile, const struct account *account, int64_t size,
			  uint32_t stack, enum event_kind kind);

/* Returns the number of the site's account in the heap, for blocks that were not sampled. */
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

static inline uint64_t block_key(const struct heap *heap, uint64_t address)
{
	return address ^ hash_number(heap->number);
}

/* A site's parts share one series, since no part shows a trend by itself. */
static inline uint64_t series_key(const struct heap *heap, const struct site *site)
{
	return hash_pair_key(heap->number, site->stack) ^
	       hash_number(hash_pair_key(site->event, site->group) + 1);
}

/* Fills in the leaks of each heap in the result. */
void sum_leaks(struct sums *sums);

/* Whether the event allocates a block that would be no leak even if it were never freed. */
bool is_never_a_leak(struct profile *profile, const struct suppressions *suppressions,
		     uint32_t stack, const struct event *event);

/* Fills in MEASURE_LIVE and MEASURE_GROWTH. */
void sum_live_blocks(struct sums *sums);

void summarise_heap(const struct sums *sums, struct summary_writer *summary);

/* The caveats about samples, growth, and processes that did not end. */
void caveats_of_services(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/* The caveats about a runtime's own pool, whose allocations never reach malloc. */
void caveats_of_pools(caveat_list *caveats, const struct sums *sums);

/* The caveats about calls that LTTng's libc wrapper misses. */
void caveats_of_wrapper(caveat_list *caveats, const struct sums *sums, enum quantity measure);

/* The caveats about calls that the allocator counted after an attach, and no hook saw. */
void caveats_of_attached_heaps(caveat_list *caveats, const struct sums *sums,
			       enum quantity measure);

/* The caveats about file descriptors that no hook saw. */
void caveats_of_descriptors(caveat_list *caveats, const struct sums *sums, enum quantity measure);

#endif
