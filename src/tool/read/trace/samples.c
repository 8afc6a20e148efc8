/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/samples.h"

#include <math.h>
#include <sys/param.h>

#define LARGEST_INTERVAL (UINT64_C(1) << 30)
#define LARGEST_SAMPLE (UINT64_C(1) << 56)

void sample_follower_deinit(struct sample_follower *follower)
{
	hash_map_deinit(&follower->blocks);
	vector_deinit(&follower->restatements);
}

/* One over the chance of being picked. A block counts as a byte more than its size. */
static float weight_of(uint64_t size, uint32_t interval)
{
	return interval ? (float) (-1 / expm1(-((double) size + 1) / interval)) : 1;
}

static uint32_t *state_of(struct sample_follower *follower, const struct event *event)
{
	return hash_map_slot(&follower->blocks,
			     event->block.address ^ hash_number(event->thread->process->number));
}

static void add_restated(struct sample_follower *follower, struct open_restatement *open,
			 const struct source_event *source, struct event *event)
{
	struct trace_info *trace = follower->trace;
	struct process *process = event->thread->process;
	bool is_in_list = open->writer == event->thread;
	uint32_t *state;

	event->block.address = source_number(source, ROLE_ADDRESS, 0);
	state = state_of(follower, event);
	open->blocks_seen += is_in_list;
	/* Another thread may free a block between its being listed and being written. */
	if (*state & 1 || (is_in_list && *state / 2 == open->number) || event->precedes_overlap ||
	    !event->block.address || source_number(source, ROLE_SIZE, 0) >= LARGEST_SAMPLE)
		return;
	*state |= 1;
	event->kind = EVENT_ALLOC;
	event->name = string_pool_add(&trace->stacks->strings, "lttng_ust_callstack_sample:alloc");
	event->block.size = source_number(source, ROLE_SIZE, 0);
	event->age = MAX(MIN(source_number(source, ROLE_AGE, 0), (uint64_t) INT64_MAX / 2), 1);
	if (event->thread->tid)
		event->thread = process_table_thread(
			&trace->processes, process, (int64_t) source_number(source, ROLE_OWNER, 0));
}

void sample_follower_add(struct sample_follower *follower, const struct source_event *source,
			 struct event *event)
{
	struct trace_info *trace = follower->trace;
	struct process *process = event->thread->process;
	struct open_restatement *open = annotation_at(&follower->restatements, process->number);
	uint32_t interval = MIN(source_number(source, ROLE_INTERVAL, 0), LARGEST_INTERVAL);

	process->has_samples = trace->has_late_frees = event->block.is_sample = true;
	trace->sample_interval = MAX(trace->sample_interval, interval);
	event->block.is_temporary =
		event->kind == EVENT_FREE && source_number(source, ROLE_FLAGS, 0);
	switch (event->kind) {
	case EVENT_RESTATEMENT:
		if (source_has(source, ROLE_INTERVAL)) {
			process->was_sampled_late |= source_number(source, ROLE_FLAGS, 0) != 0;
			*open = (struct open_restatement){ event->precedes_overlap ? NULL
										   : event->thread,
							   open->number + 1, 0 };
			break;
		}
		if (open->writer && open->blocks_seen >= source_number(source, ROLE_COUNT, 0))
			process->restated_time = process->restated_time ?: event->time;
		open->writer = NULL;
		break;
	case EVENT_RESTATED_BLOCK:
		add_restated(follower, open, source, event);
		break;
	default:
		*state_of(follower, event) =
			2 * open->number + (event->kind == EVENT_ALLOC && !event->precedes_overlap);
		break;
	}
	if (event->kind == EVENT_ALLOC) {
		event->block.weight = weight_of(event->block.size, interval);
		trace->sample_count++;
	}
}
