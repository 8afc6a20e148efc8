/* SPDX-License-Identifier: MIT */
#include "tool/analyse/heap/bad_frees.h"

void bad_frees_deinit(struct bad_frees *frees)
{
	hash_map_deinit(&frees->blocks_by_address);
	vector_deinit(&frees->blocks);
	vector_deinit(&frees->latest);
	vector_deinit(&frees->counts);
}

static void note_free(struct bad_frees *frees, const struct event *event, uint64_t address)
{
	const struct process *process = event->thread->process;
	uint32_t number = hash_map_get(&frees->blocks_by_address, key_in_process(process, address));
	struct block_history *block = number ? &frees->blocks.items[number - 1] : NULL;
	struct free_counts *counts = annotation_at(&frees->counts, process->number);

	if (block && !block->is_freed) {
		block->is_freed = true;
		block->freed_by = event->stack;
		counts->known++;
		return;
	}
	counts->unknown++;
	/* A realloc is recorded once it has returned, so none that is in the trace has crashed. */
	if (event->kind == EVENT_FREE)
		frees->latest.items[event->thread->number] =
			(struct bad_free){ event->thread, address, event->stack, block != NULL,
					   block ? *block : (struct block_history){ 0 } };
}

static void note_allocation(struct bad_frees *frees, const struct event *event)
{
	uint32_t *number =
		hash_map_slot(&frees->blocks_by_address,
			      key_in_process(event->thread->process, event->block.address));

	if (!*number) {
		vector_push(&frees->blocks, (struct block_history){ 0 });
		*number = frees->blocks.count;
	}
	frees->blocks.items[*number - 1] = (struct block_history){ .allocated_by = event->stack };
}

void bad_frees_add(struct bad_frees *frees, const struct event *event)
{
	uint64_t freed =
		event->kind == EVENT_FREE ? event->block.address : event->block.old_address;

	annotation_at(&frees->latest, event->thread->number)->thread = NULL;
	/* A realloc that fails keeps its block. */
	if (freed && (event->kind == EVENT_FREE || event->block.address || !event->block.size))
		note_free(frees, event, freed);
	if (event->kind != EVENT_FREE && event->block.address)
		note_allocation(frees, event);
}

bool bad_free_is_proven(const struct bad_frees *frees, const struct bad_free *call,
			const struct trace_info *trace)
{
	const struct process *process = call->thread ? call->thread->process : NULL;
	const struct free_counts *counts;

	if (!process || process->end_time || process->was_left_running ||
	    call->thread->is_tracers || trace->health.lost_events || trace->health.lost_packets)
		return false;
	/* Where a filter has left allocations out, frees of unknown blocks are the rule. */
	counts = &frees->counts.items[process->number];
	if (call->is_second)
		return counts->unknown <= 1 + counts->known / 2;
	return counts->unknown == 1 && !process->is_fork && !trace->began_late &&
	       !trace->health.lacks_beginning;
}
