/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/memory_history.h"

#include "tool/analyse/heap/heap_parts.h"

enum {
	FLAG_MAP_FIXED = 0x10 /* as in the events of mmap */
};

void memory_history_deinit(struct memory_history *history)
{
	address_space_deinit(&history->space);
	vector_deinit(&history->makers);
	hash_map_deinit(&history->makers_by_key);
	vector_deinit(&history->thread_handles);
	hash_map_deinit(&history->listed_handles);
	*history = (struct memory_history){ 0 };
}

static void apply(struct memory_history *history, const struct event *event,
		  struct mapping_maker maker)
{
	const uint64_t key = hash_number(hash_pair_key(maker.stack, maker.site)) +
			     (maker.is_tracer << 1 | maker.is_inherited);
	uint32_t *number = hash_map_slot(&history->makers_by_key, key);

	if (!*number) {
		vector_push(&history->makers, maker);
		*number = history->makers.count;
	}
	address_space_apply(&history->space, event,
			    ledger_account(&history->space.ledger, *number));
}

static void set_range(struct memory_history *history, const struct event *cause, bool is_mapped,
		      uint64_t start, uint64_t size, struct mapping_maker maker)
{
	const struct event event = {
		.kind = is_mapped ? EVENT_MMAP : EVENT_MUNMAP,
		.time = cause->time,
		.thread = cause->thread,
		.mapping = { .address = start, .size = size, .flags = FLAG_MAP_FIXED },
	};

	apply(history, &event, maker);
}

static void add_handle(struct memory_history *history, uint64_t handle)
{
	if (!(*hash_map_slot(&history->listed_handles, handle))++)
		vector_push(&history->thread_handles, handle);
}

void memory_history_add(struct memory_history *history, const struct event *event, uint32_t site)
{
	if (event->kind == EVENT_THREAD_CREATE)
		add_handle(history, event->thread_handle);
	else if (event->kind == EVENT_TRACER_MEMORY)
		set_range(history, event, event->tracer_memory.is_mapped,
			  event->tracer_memory.start, event->tracer_memory.size,
			  (struct mapping_maker){ .is_tracer = true });
	else
		apply(history, event,
		      (struct mapping_maker){ .stack = event->stack, .site = site });
}

struct legacy legacy_create(const struct profile *profile, const struct memory_history *parent,
			    const struct event *event)
{
	const struct heap *heap = profile_malloc_heap(profile, event->thread->process->number);
	struct legacy legacy = { .fork = event->page_list_fork.id,
				 .history = { .parent = event->thread->process,
					      .has_whole_past = parent->has_whole_past } };

	vector_for_each(range, &parent->space.ranges) {
		const struct mapping_maker *maker = maker_of(parent, range);

		set_range(&legacy.history, event, true, range->start, range->end - range->start,
			  (struct mapping_maker){ maker->stack, 0, maker->is_tracer, true });
	}
	vector_for_each(handle, &parent->thread_handles)
		add_handle(&legacy.history, *handle);
	if (!heap)
		return legacy;
	legacy.blocks = block_table_copy(&heap->blocks);
	block_table_for_each(block, &legacy.blocks)
	{
		if (!(block->thread & BLOCK_IS_INHERITED))
			block->thread =
				BLOCK_IS_INHERITED |
				profile_origin_of(profile, &profile->sites, heap, block).stack;
		block->account = 0;
	}
	return legacy;
}

void legacy_deinit(struct legacy *legacy)
{
	memory_history_deinit(&legacy->history);
	block_table_deinit(&legacy->blocks);
}

void legacy_hand_over(struct legacy *legacy, struct profile *profile, const struct process *child,
		      struct memory_history *history)
{
	struct heap *heap = legacy->blocks.count ? profile_heap(profile, child, 0) : NULL;

	/* The child records its fork before its first call, unless the trace is damaged. */
	if (heap && heap->blocks.count)
		return;
	memory_history_deinit(history);
	*history = legacy->history;
	legacy->history = (struct memory_history){ 0 };
	if (!heap)
		return;
	block_table_deinit(&heap->blocks);
	heap->blocks = legacy->blocks;
	legacy->blocks = (struct block_table){ 0 };
}
