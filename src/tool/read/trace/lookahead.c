/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/lookahead.h"

#include "common/format/stack_text.h"
#include "tool/read/trace/source.h"

void lookahead_deinit(struct lookahead *lookahead)
{
	tracker_deinit(&lookahead->tracker);
	process_table_deinit(&lookahead->whole.processes);
	hash_map_deinit(&lookahead->processes);
}

/* The first reading reports any trouble. */
static void read_again(const struct lookahead *lookahead, const struct source_listener *listener)
{
	struct trace_health ignored;

	free(source_read(lookahead->present->path, lookahead->present->other_paths, listener,
			 &ignored));
	trace_health_deinit(&ignored);
}

static bool has_bookkeeping(void *tracker, struct channel_layout *channel)
{
	/* record enables that event, and never records it, in its largest channel. */
	uint64_t placeholder = channel->stacks.count ? KIND_BIT(EVENT_LIBRARY_UNLOAD) : 0;

	tracker_add_channel(tracker, channel);
	return (channel->kinds & ~placeholder) >> EVENT_PROCESS;
}

static bool follow(void *tracker, const struct source_event *event)
{
	if (event_kind_is_bookkeeping(event->layout->kind))
		tracker_follow(tracker, event);
	return true;
}

static uint64_t identity_of(const struct process *process)
{
	return hash_number(process_key_hash(&process->key)) + process->ordinal;
}

static void read_modules(struct lookahead *lookahead)
{
	lookahead->has_modules = true;
	lookahead->whole.stacks = lookahead->present->stacks;
	lookahead->whole.first_time = lookahead->present->first_time;
	lookahead->tracker = (struct tracker){ .trace = &lookahead->whole, .keeps_history = true };
	read_again(lookahead, &(struct source_listener){ has_bookkeeping, follow, NULL,
							 &lookahead->tracker, NULL });
	vector_for_each(process, &lookahead->whole.processes.processes)
		*hash_map_slot(&lookahead->processes, identity_of(*process)) = (*process)->number;
}

const struct mapping *lookahead_find(struct lookahead *lookahead, const struct process *process,
				     int64_t time, uint64_t address, const char *name)
{
	const struct tracked_process *state;
	uint32_t number;

	if (!lookahead->has_modules)
		read_modules(lookahead);
	number = hash_map_get(&lookahead->processes, identity_of(process));
	state = annotation_at(&lookahead->tracker.processes, number);
	vector_for_each(past, &state->history) {
		const struct mapping *mapping = &past->mapping;

		if (past->time < time)
			continue;
		if (name ? mapping->module && module_goes_by(mapping->module, name)
			 : address >= mapping->start && address < mapping->end)
			return mapping->module ? mapping : NULL;
	}
	return NULL;
}

static bool has_stacks(void *values, struct channel_layout *channel)
{
	(void) values;
	/* Packed records define no stack in an event's text. */
	return channel->stacks.count && !channel->is_unpacked;
}

static bool define(void *values, const struct source_event *event)
{
	for (size_t i = 0; i < event->channel->stacks.count; i++) {
		const char *text = event->stacks[i].value.data;

		if (event->stacks[i].type == STACK_VALUE_TEXT && *text == STACK_SIGIL_ID)
			stack_values_add_text(values, text, event->stacks[i].value.number);
	}
	return true;
}

bool lookahead_define_ids(struct lookahead *lookahead, struct stack_values *values)
{
	if (lookahead->has_ids)
		return false;
	lookahead->has_ids = true;
	read_again(lookahead, &(struct source_listener){ has_stacks, define, NULL, values, NULL });
	return true;
}
