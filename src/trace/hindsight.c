#include "trace/hindsight.h"

#include "format/stack_text.h"

void hindsight_deinit(struct hindsight *hindsight)
{
	tracker_deinit(&hindsight->tracker);
	process_table_deinit(&hindsight->whole.processes);
	hash_map_deinit(&hindsight->processes);
}

/* The first reading reports any trouble. */
static void read_again(const struct hindsight *hindsight, const struct source_listener *listener)
{
	struct trace_health ignored;

	free(source_read(hindsight->present->path, listener, &ignored));
}

static bool has_bookkeeping(void *tracker, struct channel_layout *channel)
{
	/* record enables that event, and never records it, in its largest channel. */
	unsigned placeholder = channel->stacks.count ? 1U << EVENT_LIBRARY_UNLOAD : 0;

	tracker_add_channel(tracker, channel);
	return (channel->kinds & ~placeholder) >> EVENT_PROCESS_NOTICE;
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

static void read_modules(struct hindsight *hindsight)
{
	hindsight->has_modules = true;
	hindsight->whole.stacks = hindsight->present->stacks;
	hindsight->whole.first_time = hindsight->present->first_time;
	hindsight->tracker =
		(struct tracker){ .recording = &hindsight->whole, .keeps_history = true };
	read_again(hindsight,
		   &(struct source_listener){ has_bookkeeping, follow, NULL, &hindsight->tracker });
	vector_for_each(process, &hindsight->whole.processes.processes)
		*hash_map_slot(&hindsight->processes, identity_of(*process)) = (*process)->number;
}

const struct mapping *hindsight_find(struct hindsight *hindsight, const struct process *process,
				     int64_t time, uint64_t address, const char *name)
{
	const struct tracked_process *state;
	uint32_t number;

	if (!hindsight->has_modules)
		read_modules(hindsight);
	number = hash_map_get(&hindsight->processes, identity_of(process));
	state = annotation_at(&hindsight->tracker.processes, number);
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
	return channel->stacks.count;
}

static bool define(void *values, const struct source_event *event)
{
	vector_for_each(context, &event->channel->stacks) {
		bool is_text;
		const bt_field *value = stack_context_value(event->contexts, context, &is_text);

		if (is_text && *bt_field_string_get_value(value) == STACK_SIGIL_ID)
			stack_values_add_text(values, bt_field_string_get_value(value),
					      bt_field_string_get_length(value));
	}
	return true;
}

bool hindsight_define_ids(struct hindsight *hindsight, struct stack_values *values)
{
	if (hindsight->has_ids)
		return false;
	hindsight->has_ids = true;
	read_again(hindsight, &(struct source_listener){ has_stacks, define, NULL, values });
	return true;
}
