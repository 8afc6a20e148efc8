/* SPDX-License-Identifier: MIT */
/* Reads the stacks of events, and finds the modules of their frames. */
#include "common/format/stack_text.h"
#include "tool/read/trace/reader_parts.h"

/* Lookahead and generated code can give two processes with equal modules different answers. */
void reader_update_version(struct reader *reader)
{
	bool is_like_others = tracker_state(&reader->tracker, reader->process)->has_module_events &&
			      !perf_maps_find(&reader->perf_maps, reader->process->key.pid);

	reader->locator.version =
		reader->process->modules.hash + (is_like_others ? 0 : reader->process->number);
}

static const struct mapping *find_ahead(struct reader *reader, uint64_t address, const char *name)
{
	struct process *process = reader->process;
	const struct mapping *mapping;

	/* A module event comes before the first stack that needs it, so anything else is generated
	 * code.
	 */
	if (tracker_state(&reader->tracker, process)->has_module_events &&
	    !reader->trace->health.lacks_beginning)
		return NULL;
	mapping = lookahead_find(&reader->lookahead, process, reader->time, address, name);
	if (!mapping || module_map_find(&process->modules, mapping->start, mapping->end))
		return NULL;
	module_map_set(&process->modules, mapping);
	recent_threads_forget(&reader->recent);
	reader_update_version(reader);
	return mapping;
}

static const struct mapping *locate_address(struct locator *locator, uint64_t address)
{
	struct reader *reader = (struct reader *) locator;

	return module_map_find(&reader->process->modules, address, address + 1)
		       ?: find_ahead(reader, address, NULL);
}

static struct module *locate_name(struct locator *locator, const char *name)
{
	struct reader *reader = (struct reader *) locator;
	const struct module_map *map = &reader->process->modules;

	if (!module_map_find_name(map, name))
		find_ahead(reader, 0, name);
	return module_map_find_name(map, name);
}

static const char *name_generated_code(struct locator *locator, uint64_t address)
{
	struct reader *reader = (struct reader *) locator;
	struct perf_map *map = perf_maps_find(&reader->perf_maps, reader->process->key.pid);

	return map ? perf_map_name(map, address) : NULL;
}

const struct locator reader_locator = { locate_address, locate_name, name_generated_code, 0 };

static uint32_t read_value(struct reader *reader, const struct stack_value *stack)
{
	if (stack->type == STACK_VALUE_ID)
		return stack_values_find_id(&reader->values, stack->value.number);
	if (stack->type == STACK_VALUE_TEXT)
		return stack_values_add_text(&reader->values, stack->value.data,
					     stack->value.number);
	return ROOT_NO_STACK;
}

/* The kernel follows frame pointers, so its stacks are never sure. It marks a cut with all ones. */
static uint32_t read_kernel_stack(struct reader *reader, struct plain_value array)
{
	uint64_t length = array.number;
	uint32_t stack = length ? ROOT_UNSURE : ROOT_NO_STACK;

	for (uint64_t i = length < STACK_MAX_DEPTH ? length : STACK_MAX_DEPTH; i-- > 0;) {
		uint64_t address = ((const uint64_t *) array.data)[i];

		if (address != UINT64_MAX && address != UINT32_MAX)
			stack = stack_values_add_address(&reader->values, stack,
							 i ? FRAME_RETURN : FRAME_EXACT, address);
		else if (is_root(stack))
			stack = ROOT_CUT;
	}
	return stack;
}

uint32_t reader_restated_stack(struct reader *reader, const struct source_event *event)
{
	struct plain_value frames = source_array(event, ROLE_NUMBERS);
	uint64_t end = source_number(event, ROLE_FLAGS, 0);
	uint32_t stack = end == STACK_CUT			  ? ROOT_CUT
			 : end == STACK_COMPLETE && frames.number ? ROOT_COMPLETE
								  : ROOT_UNSURE;

	for (uint64_t i = frames.number < STACK_MAX_DEPTH ? frames.number : STACK_MAX_DEPTH;
	     i-- > 0;) {
		uint64_t address = ((const uint64_t *) frames.data)[i];
		bool is_signal = address == UINT64_MAX || address == UINT32_MAX;

		stack = stack_values_add_address(&reader->values, stack,
						 is_signal ? FRAME_SIGNAL : FRAME_RETURN,
						 is_signal ? 0 : address);
	}
	return stack_values_resolve(&reader->values, stack, &reader->locator);
}

uint32_t reader_recorded_stack(struct reader *reader, const struct source_event *event)
{
	const struct channel_layout *channel = event->channel;
	uint32_t best = ROOT_NO_STACK;

	if (channel_has(channel, ROLE_KERNEL_STACK))
		return read_kernel_stack(reader, source_array(event, ROLE_KERNEL_STACK));
	for (size_t i = 0; i < channel->stacks.count; i++) {
		uint32_t stack = read_value(reader, &event->stacks[i]);

		if (stack == ROOT_UNKNOWN_ID &&
		    lookahead_define_ids(&reader->lookahead, &reader->values))
			stack = read_value(reader, &event->stacks[i]);
		if (!is_root(stack))
			return stack;
		best = best ?: stack;
	}
	return best;
}
