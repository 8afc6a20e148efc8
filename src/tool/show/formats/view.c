/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/view.h"

#include <inttypes.h>

#include "tool/analyse/select/folding.h"
#include "tool/model/field.h"
#include "tool/model/moment.h"
#include "tool/show/formats/json.h"

static const struct place *entered_place(const struct view *view, const struct event *event)
{
	struct stack_table *stacks = view->trace->stacks;

	if (event->kind != EVENT_FUNCTION_ENTRY)
		return NULL;
	return stack_table_places(stacks, stacks->frames.items[event->function.frame])->items;
}

static void write_text_place(void *data, const struct place *place)
{
	const struct view *view = data;

	fputs("    ", view->out);
	text_write_place(view->out, &view->style, place);
	putc('\n', view->out);
}

static void write_text_stack(FILE *out, uint32_t stack, const void *data)
{
	struct view view = *(const struct view *) data;
	enum stack_root root;

	view.out = out;
	root = visit_places(view.trace->stacks, stack, view.depth, !view.style.keeps_all_frames,
			    write_text_place, &view);
	if (root != ROOT_COMPLETE && root != ROOT_NO_STACK)
		fprintf(out, "    %s\n", text_of_root(root, true));
}

/* The line has told the process and the thread already. */
static void write_text_contexts(FILE *out, const struct event *event)
{
	if (!event_has_fields(event, FIELDS_OF_OTHER_CONTEXT))
		return;
	fputs(" [ ", out);
	text_write_fields(out, event, FIELDS_OF_OTHER_CONTEXT);
	fputs(" ]", out);
}

void view_write_text(struct view *view, const struct event *event)
{
	const struct trace_info *trace = view->trace;
	const struct place *entered = entered_place(view, event);
	int64_t time = event->time - trace->first_time;
	char *who = text_of_thread(event->thread, trace->has_several_hosts);
	FILE *out = view->out;

	fprintf(out, "%" PRId64 ".%09" PRId64 " ", time / NANOSECONDS_PER_SECOND,
		time % NANOSECONDS_PER_SECOND);
	text_write(out, &view->style, COLOR_NONE, who);
	free(who);
	putc(' ', out);
	text_write(out, &view->style, event->kind == EVENT_TRACEPOINT ? COLOR_EVENT : COLOR_STRONG,
		   string_pool_text(&trace->stacks->strings, event->name));
	fputs(" { ", out);
	fputs(text_write_fields(out, event, FIELDS_OF_PAYLOAD) ? " }" : "}", out);
	write_text_contexts(out, event);
	if (entered) {
		putc(' ', out);
		text_write_function(out, &view->style, entered->function);
	}
	putc('\n', out);
	fputs(stack_texts_get(&view->texts, event->stack, write_text_stack, view), out);
}

static void write_json_place(void *json, const struct place *place)
{
	json_place(json, place);
}

/* Writes the last two members of an event's object. */
static void write_json_stack(FILE *out, uint32_t stack, const void *data)
{
	const struct view *view = data;
	struct json json = { .out = out, .needs_comma = true };
	enum stack_root root;

	json_open(&json, "frames", '[');
	root = visit_places(view->trace->stacks, stack, view->depth, false, write_json_place,
			    &json);
	json_close(&json, ']');
	json_text(&json, "end", json_end_of(root));
}

void view_write_json(struct view *view, const struct event *event)
{
	const struct place *entered = entered_place(view, event);
	struct json json = { .out = view->out };

	json_open(&json, NULL, '{');
	json_number(&json, "time_ns", event->time);
	json_number(&json, "elapsed_ns", event->time - view->trace->first_time);
	json_thread(&json, event->thread);
	json_text(&json, "event", string_pool_text(&view->trace->stacks->strings, event->name));
	json_open(&json, "fields", '{');
	json_fields(&json, event, FIELDS_OF_PAYLOAD);
	json_close(&json, '}');
	json_open(&json, "contexts", '{');
	json_fields(&json, event, FIELDS_OF_CONTEXT);
	json_close(&json, '}');
	if (entered)
		json_text(&json, "function", entered->function->name);
	fputs(stack_texts_get(&view->texts, event->stack, write_json_stack, view), view->out);
	json_close(&json, '}');
	putc('\n', view->out);
}
