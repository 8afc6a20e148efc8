/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/json.h"

#include <inttypes.h>

#include "tool/show/formats/escape.h"

static void begin_value(struct json *json, const char *key)
{
	if (json->needs_comma)
		putc(',', json->out);
	json->needs_comma = true;
	if (key) {
		write_json_string(json->out, key, json->is_in_html);
		putc(':', json->out);
	}
}

void json_open(struct json *json, const char *key, char bracket)
{
	begin_value(json, key);
	putc(bracket, json->out);
	json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
	putc(bracket, json->out);
	json->needs_comma = true;
}

void json_text(struct json *json, const char *key, const char *text)
{
	begin_value(json, key);
	if (text)
		write_json_string(json->out, text, json->is_in_html);
	else
		fputs("null", json->out);
}

void json_number(struct json *json, const char *key, int64_t number)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRId64, number);
}

void json_literal(struct json *json, const char *key, const char *literal)
{
	begin_value(json, key);
	fputs(literal, json->out);
}

void json_boolean(struct json *json, const char *key, bool value)
{
	json_literal(json, key, value ? "true" : "false");
}

void json_new_line(struct json *json)
{
	fputs(json->needs_comma ? ",\n" : "\n", json->out);
	json->needs_comma = false;
}

struct json_field_writer {
	struct field_visitor visitor;
	struct json *json;
};

static struct json *json_of(struct field_visitor *visitor)
{
	return ((struct json_field_writer *) visitor)->json;
}

static void write_number(struct field_visitor *visitor, const char *name, const char *digits)
{
	json_literal(json_of(visitor), name, digits);
}

static void write_text(struct field_visitor *visitor, const char *name, const char *text)
{
	json_text(json_of(visitor), name, text);
}

static void write_open(struct field_visitor *visitor, const char *name, bool is_array)
{
	json_open(json_of(visitor), name, is_array ? '[' : '{');
}

static void write_close(struct field_visitor *visitor, bool is_array)
{
	json_close(json_of(visitor), is_array ? ']' : '}');
}

void json_fields(struct json *json, const struct event *event, enum field_set set)
{
	struct json_field_writer writer = { { write_number, write_text, write_text, write_open,
					      write_close, NULL, NULL, NULL },
					    json };

	event->visit_fields(event, set, &writer.visitor);
}

void json_place(struct json *json, const struct place *place)
{
	const struct function *function = place->function;
	char address[24];

	json_open(json, NULL, '{');
	json_text(json, "function", function->name);
	if (function->signature != function->name)
		json_text(json, "signature", function->signature);
	if (function->symbol)
		json_text(json, "symbol", function->symbol);
	if (place->file) {
		json_text(json, "file", place->file);
		json_number(json, "line", place->line);
	}
	json_boolean(json, "inlined", place->is_inlined);
	if (place->module)
		json_text(json, "module",
			  *place->module->path ? place->module->path : place->module->name);
	if (place->address) {
		snprintf(address, sizeof(address), "0x%" PRIx64, place->address);
		json_text(json, "address", address);
	}
	json_close(json, '}');
}

const char *json_end_of(enum stack_root root)
{
	static const char *const names[ROOT_COUNT] = {
		[ROOT_NO_STACK] = "none",
		[ROOT_COMPLETE] = "complete",
		[ROOT_CUT] = "cut",
		[ROOT_UNSURE] = "incomplete",
		[ROOT_UNKNOWN_ID] = "unknown",
		[ROOT_MALFORMED] = "malformed",
	};

	return names[root];
}

void json_caveats(struct json *json, const caveat_list *caveats)
{
	json_boolean(json, "sure", caveats_are_sure(caveats));
	json_open(json, "warnings", '[');
	vector_for_each(caveat, caveats) {
		json_new_line(json);
		json_open(json, NULL, '{');
		json_text(json, "code", caveat->code);
		json_text(json, "message", caveat->message);
		json_boolean(json, "makes_unsure", caveat->doubt);
		json_close(json, '}');
	}
	json_close(json, ']');
}

void json_process(struct json *json, const struct process *process)
{
	json_text(json, "host", process->key.host);
	json_text(json, "process", process->name);
	json_number(json, "pid", process->key.pid);
}

void json_thread(struct json *json, const struct thread *thread)
{
	json_process(json, thread->process);
	json_number(json, "tid", thread->tid);
	json_text(json, "thread", thread_name(thread));
}
