/* SPDX-License-Identifier: MIT */
/* Slices the heap's plain calls, which come in batches and may come on a second thread. */
#include "tool/analyse/heap/heap_analyser.h"
#include "tool/show/page/slice_keys.h"

enum {
	CALLS_AHEAD = 12 /* how many calls before its turn a call's entries are fetched */
};

static NOINLINE uint32_t add_site_of_call(struct slices *slices, const struct plain_call *call)
{
	struct event event = { 0 };

	event_set_call(&event, call);
	return slices_site(slices, call->stack, &event, 0);
}

static ALWAYS_INLINE uint64_t key_of_call(const struct slices *slices, uint64_t run,
					  const struct plain_call *call)
{
	return key_of_site(run, call->stack, call->name,
			   size_bin_of(slices, call->kind, call->size));
}

/* Most of a call's time would be spent waiting for these three tables. */
static ALWAYS_INLINE void prefetch(const struct slices *slices, const struct heap *heap,
				   uint64_t run, const struct plain_call *call)
{
	const struct hash_map *sites = &slices->sites_of_slot;

	block_table_prefetch(&heap->blocks, call->address);
	block_table_prefetch(&slices->births, call->address ^ slices->call.heap);
	if (sites->capacity > 4096)
		__builtin_prefetch(&sites->entries[hash_number(key_of_call(slices, run, call)) &
						   (sites->capacity - 1)]);
}

/* Each call goes to heap_add_calls by itself, once its slice is the first site of its stack. */
const struct plain_call *slices_add_run(struct slices *slices, const struct plain_call *call,
					const struct plain_call *end)
{
	struct profile *profile = &slices->profile;
	const struct thread *thread = call->thread;
	struct sliced_thread *own = annotation_at(&slices->threads, thread->number);
	const struct slice slice = { .thread = thread->number,
				     .slot = slot_of(slices, call->time),
				     .phase = own->phase.number };
	const uint64_t run = key_of_run(&slice, 0);

	own->heap = own->heap ?: profile_malloc_heap(profile, thread->process->number);
	slices->call = (struct block_call){ .heap = heap_key_of(thread, 0), .slot = slice.slot };
	do {
		if (likely(own->heap && end - call > CALLS_AHEAD))
			prefetch(slices, own->heap, run, call + CALLS_AHEAD);
		*annotation_at(&profile->first_sites, call->stack) =
			hash_map_get(&slices->sites_of_slot, key_of_call(slices, run, call))
				?: add_site_of_call(slices, call);
		slices->call.time = call->time;
		slices->call.address = call->address;
		slices->call.old_address = call->old_address;
		heap_add_calls(profile, call, 1);
	} while (++call < end && call->thread == thread &&
		 slot_of(slices, call->time) == slice.slot);
	return call;
}
