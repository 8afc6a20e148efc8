/* SPDX-License-Identifier: MIT */
#include "tool/show/export/stack_context.h"

#include <inttypes.h>
#include <string.h>

#include "common/format/context_name.h"
#include "common/format/name_escape.h"
#include "common/format/stack_text.h"
#include "tool/analyse/select/folding.h"
#include "tool/read/files/trace_files.h"
#include "tool/show/plugin/field_classes.h"

enum {
	FRAMES_IN_TEXT = 48
};

enum {
	MEMBER_OF_TEXT,
	MEMBER_OF_TAG,
	MEMBER_OF_VALUE
};

enum stack_option {
	OPTION_NONE,
	OPTION_ID,
	OPTION_DEFINITION,
	OPTION_COUNT
};

/* The tags are LTTng's, which doc/trace-format.md lists. */
static const struct {
	const char *label;
	uint64_t tag;
	bt_field_class *(*create)(bt_trace_class *trace_class);
} stack_options[OPTION_COUNT] = {
	[OPTION_NONE] = { "none", 0, bt_field_class_structure_create },
	[OPTION_ID] = { "id", 8, bt_field_class_integer_unsigned_create },
	[OPTION_DEFINITION] = { "definition", 11, bt_field_class_string_create },
};

void stack_contexts_deinit(struct stack_contexts *contexts)
{
	hash_map_deinit(&contexts->ids);
	stack_texts_deinit(&contexts->texts);
}

void stack_contexts_declare(bt_field_class *context, bt_trace_class *trace_class)
{
	bt_field_class *tag = MADE(bt_field_class_enumeration_unsigned_create(trace_class));
	bt_field_class *value = MADE(bt_field_class_variant_create(trace_class, tag));

	bt_field_class_integer_set_field_value_range(tag, 8);
	for (int i = 0; i < OPTION_COUNT; i++) {
		bt_integer_range_set_unsigned *tags = MADE(bt_integer_range_set_unsigned_create());
		bt_field_class *option = MADE(stack_options[i].create(trace_class));

		MADE(!bt_integer_range_set_unsigned_add_range(tags, stack_options[i].tag,
							      stack_options[i].tag));
		MADE(!bt_field_class_enumeration_unsigned_add_mapping(tag, stack_options[i].label,
								      tags));
		MADE(!bt_field_class_variant_with_selector_field_integer_unsigned_append_option(
			value, stack_options[i].label, option, tags));
		bt_field_class_put_ref(option);
		bt_integer_range_set_unsigned_put_ref(tags);
	}
	add_member(context, EXPORT_STACK_CONTEXT, bt_field_class_string_create(trace_class));
	add_member(context, CONTEXT_FIELD_PREFIX "id_tag", tag);
	add_member(context, CONTEXT_FIELD_PREFIX "id", value);
}

struct stack_line {
	FILE *out;
	struct text_style style;
	const char *separator;
};

static void write_place(void *data, const struct place *place)
{
	struct stack_line *line = data;

	fputs(line->separator, line->out);
	text_write_place(line->out, &line->style, place);
	line->separator = " < ";
}

/* One line, since a cell of Trace Compass's table shows no more. */
static void write_names(FILE *out, uint32_t stack, const void *data)
{
	const struct report *report = data;
	struct stack_line line = { out, report->style, "" };
	const enum stack_root root =
		visit_places(report->trace->stacks, stack, report->depth ?: FRAMES_IN_TEXT,
			     !report->style.keeps_all_frames, write_place, &line);

	if (root != ROOT_COMPLETE && root != ROOT_NO_STACK)
		fprintf(line.out, "%s%s", line.separator, text_of_root(root, true));
}

static void write_escaped(FILE *out, const char *name, enum name_kind kind)
{
	const size_t capacity = strlen(name) * ESCAPE_MAX_GROWTH;
	char *escaped = xcalloc(capacity + 1, 1);

	fwrite(escaped, 1, name_escape(escaped, capacity, name, strlen(name), kind), out);
	free(escaped);
}

/* A frame holds an address in its module's file, and a stack's word holds one in memory. */
static void write_address(FILE *out, const struct process *process, const struct module *module,
			  uint64_t address)
{
	vector_for_each(mapping, &process->modules.mappings) {
		if (module && mapping->module == module) {
			address += mapping->bias;
			module = NULL;
		}
	}
	if (module) {
		write_escaped(out, module->name, NAME_OF_MODULE);
		putc('+', out);
	}
	fprintf(out, "0x%" PRIx64, address);
}

static char *spell_definition(const struct stack_table *stacks, const struct event *event,
			      uint32_t id)
{
	char *text;
	size_t length;
	FILE *out = memory_stream(&text, &length);
	/* The reader has dropped the signal that begins these stacks, and will drop it again. */
	const bool had_signal = event->kind == EVENT_CPU_SAMPLE || event->kind == EVENT_FAULT ||
				event->kind == EVENT_WAIT_BEGIN;
	uint32_t stack = event->stack;

	fprintf(out, "%c%" PRIu32, STACK_SIGIL_ID, id);
	for (; !is_root(stack); stack = call_tree_caller(&stacks->tree, stack)) {
		const struct frame *frame = stack_table_top(stacks, stack);
		const bool is_exact_top = stack == event->stack && frame->kind == FRAME_EXACT;

		fputs(is_exact_top && had_signal ? " " STACK_WORD_SIGNAL " " : " ", out);
		if (frame->kind == FRAME_SIGNAL)
			fputs(STACK_WORD_SIGNAL, out);
		else if (frame->kind == FRAME_NAME)
			write_escaped(out, string_pool_text(&stacks->strings, frame->address),
				      NAME_OF_FUNCTION);
		else /* With no signal before it, an address is read as a return address. */
			write_address(out, event->thread->process, frame->module,
				      frame->address + (is_exact_top && !had_signal));
	}
	if (stack != ROOT_COMPLETE)
		fputs(stack == ROOT_CUT ? " " STACK_WORD_CUT : " " STACK_WORD_UNSURE, out);
	fclose(out);
	return text;
}

static bt_field *choose_option(bt_field *context, uint64_t first, enum stack_option option)
{
	bt_field *value = member_at(context, first + MEMBER_OF_VALUE);

	bt_field_integer_unsigned_set_value(member_at(context, first + MEMBER_OF_TAG),
					    stack_options[option].tag);
	bt_field_variant_select_option_by_index(value, option);
	return bt_field_variant_borrow_selected_option_field(value);
}

void stack_contexts_fill(struct stack_contexts *contexts, bt_field *context, uint64_t first,
			 const struct event *event)
{
	uint32_t *id;
	char *definition;

	set_text(context, first + MEMBER_OF_TEXT,
		 stack_texts_get(&contexts->texts, event->stack, write_names, contexts->report));
	if (event->stack == ROOT_NO_STACK) {
		choose_option(context, first, OPTION_NONE);
		return;
	}
	id = hash_map_slot(&contexts->ids, hash_number(hash_pair_key(event->kind, event->stack)) +
						   event->thread->process->modules.hash);
	if (*id) {
		bt_field_integer_unsigned_set_value(choose_option(context, first, OPTION_ID), *id);
		return;
	}
	*id = contexts->ids.count;
	definition = spell_definition(contexts->report->trace->stacks, event, *id);
	MADE(!bt_field_string_set_value(choose_option(context, first, OPTION_DEFINITION),
					definition));
	free(definition);
}
