/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/summary.h"

#include <string.h>

#include "common/format/stack_text.h"
#include "tool/read/trace/source.h"

struct summarizer {
	struct trace_summary *summary;
	uint64_t max_events;
	struct hash_map events_by_name, modules_by_path; /* index + 1 */
};

static struct summary_context *find_context(struct trace_summary *summary, const char *name)
{
	vector_for_each(context, &summary->contexts) {
		if (!strcmp(context->name, name))
			return context;
	}
	vector_push(
		&summary->contexts,
		(struct summary_context){ .name = string_pool_intern(&summary->strings, name) });
	return &summary->contexts.items[summary->contexts.count - 1];
}

static bool note_channel(void *data, struct channel_layout *channel)
{
	struct summarizer *summarizer = data;
	struct trace_summary *summary = summarizer->summary;

	summary->has_kernel_stacks |= channel_has(channel, ROLE_KERNEL_STACK);
	summary->lacks_vpid |=
		!channel->is_kernel && !channel_has(channel, ROLE_PID) && !channel->pid;
	vector_for_each(context, &channel->stacks)
		find_context(summary, context->name);
	vector_for_each(layout, &channel->events) {
		uint32_t name = string_pool_add(&summary->strings, layout->name);
		uint32_t *number = hash_map_slot(&summarizer->events_by_name, name);

		if (!*number) {
			vector_push(&summary->events,
				    (struct summary_event){
					    string_pool_text(&summary->strings, name), 0,
					    event_kind_is_bookkeeping(layout->kind) });
			*number = summary->events.count;
		}
		layout->user_value = *number - 1;
	}
	return true;
}

static void note_module(struct summarizer *summarizer, const struct source_event *event)
{
	struct trace_summary *summary = summarizer->summary;
	uint32_t path = string_pool_add(&summary->strings, source_text(event, ROLE_TEXT));
	uint32_t *number = hash_map_slot(&summarizer->modules_by_path, path);

	if (!path)
		return;
	if (!*number) {
		vector_push(
			&summary->modules,
			(struct summary_module){ string_pool_text(&summary->strings, path), "" });
		*number = summary->modules.count;
	}
	if (source_has(event, ROLE_BYTES)) {
		char *build_id = source_hex(event, ROLE_BYTES);

		summary->modules.items[*number - 1].build_id =
			string_pool_intern(&summary->strings, build_id);
		free(build_id);
	}
}

static void note_value(struct trace_summary *summary, const char *context,
		       const struct stack_value *stack)
{
	struct summary_context *counts = find_context(summary, context);
	const char *text = stack->type == STACK_VALUE_TEXT ? stack->value.data : "";

	if (stack->type == STACK_VALUE_NONE)
		counts->empty++;
	else if (strncmp(text, STACK_ERROR_PREFIX, strlen(STACK_ERROR_PREFIX)) != 0)
		counts->stacks++;
	else if (!counts->errors++)
		counts->error =
			string_pool_intern(&summary->strings, text + strlen(STACK_ERROR_PREFIX));
}

static bool note_event(void *data, const struct source_event *event)
{
	struct summarizer *summarizer = data;
	struct trace_summary *summary = summarizer->summary;
	enum event_kind kind = event->layout->kind;

	summary->event_count++;
	summary->events.items[event->layout->user_value].count++;
	if (kind == EVENT_MODULE || kind == EVENT_DUMP_MODULE || kind == EVENT_LIBRARY_LOAD)
		note_module(summarizer, event);
	if (event_kind_is_bookkeeping(kind))
		return true;
	for (size_t i = 0; i < event->channel->stacks.count; i++)
		note_value(summary, event->channel->stacks.items[i].name, &event->stacks[i]);
	summary->is_partial = ++summary->program_event_count == summarizer->max_events;
	return !summary->is_partial;
}

char *trace_summary_init(struct trace_summary *summary, const char *path, uint64_t max_events)
{
	struct summarizer summarizer = { .summary = summary, .max_events = max_events };
	struct source_listener listener = { note_channel, note_event, NULL, &summarizer, NULL };
	char *error;

	*summary = (struct trace_summary){ 0 };
	error = source_read(path, NULL, &listener, &summary->health);
	hash_map_deinit(&summarizer.events_by_name);
	hash_map_deinit(&summarizer.modules_by_path);
	return error;
}

void trace_summary_deinit(struct trace_summary *summary)
{
	trace_health_deinit(&summary->health);
	vector_deinit(&summary->events);
	vector_deinit(&summary->contexts);
	vector_deinit(&summary->modules);
	string_pool_deinit(&summary->strings);
}
