/* SPDX-License-Identifier: MIT */
#include "tool/show/export/export_filter.h"

/* Whether the selection takes either all of a thread's events or none. */
static bool takes_whole_threads(const struct selection *selection)
{
	return !selection_splits_threads(selection) && !selection->events.count &&
	       !selection->heaps.count && !selection->resource_open;
}

void export_filter_init(struct export_filter *filter, const struct selection *selection,
			const struct trace_info *trace)
{
	*filter = (struct export_filter){ .is_whole = takes_whole_threads(selection) &&
						      !selection->pids.count &&
						      !selection_picks_threads(selection) };
	selector_init(&filter->selector, selection, trace);
}

void export_filter_deinit(struct export_filter *filter)
{
	selector_deinit(&filter->selector);
	hash_map_deinit(&filter->blocks);
}

static uint64_t key_of(const struct event *event, uint64_t address)
{
	return key_in_process(event->thread->process, hash_number(address) + event->label);
}

/* Returns whether the block had been exported. */
static bool release(struct export_filter *filter, const struct event *event, uint64_t address)
{
	const uint64_t key = key_of(event, address);

	if (!hash_map_get(&filter->blocks, key))
		return false;
	*hash_map_slot(&filter->blocks, key) = 0;
	return true;
}

static bool has_released_old_block(const struct event *event)
{
	return event->kind == EVENT_REALLOC && event->block.old_address &&
	       (event->block.address || !event->block.size);
}

static enum export_verdict judge_block(struct export_filter *filter, const struct event *event,
				       bool is_selected)
{
	bool releases;

	/* A free of a block that is not in the export would be read back as a bad free. */
	if (event->kind == EVENT_FREE)
		return release(filter, event, event->block.address) ||
				       (is_selected && filter->selector.selection->events.count)
			       ? EXPORT_KEEPS
			       : EXPORT_DROPS;
	releases =
		has_released_old_block(event) && release(filter, event, event->block.old_address);
	if (!is_selected || event->only_releases)
		return releases ? EXPORT_KEEPS_RELEASE : EXPORT_DROPS;
	if (event->block.address)
		*hash_map_slot(&filter->blocks, key_of(event, event->block.address)) = 1;
	return EXPORT_KEEPS;
}

static enum export_verdict judge_in_whole(const struct event *event)
{
	if (!event->only_releases)
		return EXPORT_KEEPS;
	return has_released_old_block(event) ||
			       (event->kind == EVENT_MREMAP && event->mapping.address)
		       ? EXPORT_KEEPS_RELEASE
		       : EXPORT_DROPS;
}

enum export_verdict export_filter_judge(struct export_filter *filter, const struct event *event)
{
	struct selector *selector = &filter->selector;
	bool is_selected;

	/* The reader derives these from a tracepoint's context, which is exported with the
	 * tracepoint. */
	if (event->kind == EVENT_COUNTERS && !trace_has(selector->trace, EVENT_COUNTERS))
		return EXPORT_DROPS;
	if (filter->is_whole)
		return judge_in_whole(event);
	is_selected = selector_takes(selector, event);
	if (!selector_takes_process(selector, event->thread->process))
		return EXPORT_DROPS;
	/* A list of live samples would bring back the blocks that the selection leaves out. */
	if (event->kind == EVENT_RESTATED_BLOCK)
		return EXPORT_DROPS;
	if (event_kind_is_bookkeeping(event->kind) || event->kind == EVENT_MUNMAP ||
	    event->kind == EVENT_THREAD_RELEASE)
		return EXPORT_KEEPS;
	if (event_kind_is_of_heap(event->kind))
		return judge_block(filter, event, is_selected);
	/* The kernel's totals for a thread do not match a part of the thread's events. */
	if (event_kind_is_evidence(event->kind))
		is_selected = takes_whole_threads(selector->selection) &&
			      selector_has_taken_thread(selector, event->thread);
	if (event->kind == EVENT_MREMAP && (!is_selected || event->only_releases))
		return event->mapping.address ? EXPORT_KEEPS_RELEASE : EXPORT_DROPS;
	return is_selected ? EXPORT_KEEPS : EXPORT_DROPS;
}
