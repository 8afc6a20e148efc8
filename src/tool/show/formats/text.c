/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/text.h"

#include <inttypes.h>
#include <string.h>

#include "tool/base/util/size.h"
#include "tool/model/short_name.h"
#include "tool/show/formats/escape.h"

enum {
	LONGEST_TEMPLATE_NAME = 60,
	LONGEST_THREAD_NAME = 15, /* Linux cuts a program's name to this for its threads */
};

static void set_color(FILE *out, const struct text_style *style, enum color color)
{
	static const char *const codes[] = {
		[COLOR_NONE] = "\033[0m",   [COLOR_STRONG] = "\033[1m",	  [COLOR_FAINT] = "\033[2m",
		[COLOR_EVENT] = "\033[36m", [COLOR_WARNING] = "\033[33m",
	};

	if (style->has_color)
		fputs(codes[color], out);
}

void text_write(FILE *out, const struct text_style *style, enum color color, const char *text)
{
	if (color)
		set_color(out, style, color);
	write_plain(out, text, "");
	if (color)
		set_color(out, style, COLOR_NONE);
}

void text_write_function(FILE *out, const struct text_style *style, const struct function *function)
{
	char *shortened = NULL;

	if (!style->has_full_names && strlen(function->name) > LONGEST_TEMPLATE_NAME)
		shortened = name_without_templates(function->name, "<...>");
	write_plain(out, style->has_full_names ? function->signature : shortened ?: function->name, "");
	free(shortened);
}

const char *text_of_path(const struct text_style *style, const char *path)
{
	size_t length = style->directory ? strlen(style->directory) : 0;

	return length && !strncmp(path, style->directory, length) && path[length] == '/'
		       ? path + length + 1
		       : path;
}

void text_write_place(FILE *out, const struct text_style *style, const struct place *place)
{
	note_if_unnamed(style->shown_modules, place);
	text_write_function(out, style, place->function);
	set_color(out, style, COLOR_FAINT);
	if (place->file) {
		fputs(" at ", out);
		write_plain(out, text_of_path(style, place->file), "");
		if (place->line)
			fprintf(out, ":%u", place->line);
	} else if (place->module && place->function->symbol) {
		fputs(" in ", out);
		write_plain(out, place->module->name, "");
		fprintf(out, "+0x%" PRIx64, place->address);
	}
	if (place->is_inlined)
		fputs(" (inlined)", out);
	set_color(out, style, COLOR_NONE);
}

struct text_field_writer {
	struct field_visitor visitor;
	FILE *out;
	bool needs_comma;
};

static FILE *begin_field(struct field_visitor *visitor, const char *name)
{
	struct text_field_writer *writer = (struct text_field_writer *) visitor;

	if (writer->needs_comma)
		fputs(", ", writer->out);
	writer->needs_comma = true;
	if (name) {
		write_plain(writer->out, name, "");
		fputs(" = ", writer->out);
	}
	return writer->out;
}

static void write_word(struct field_visitor *visitor, const char *name, const char *word)
{
	fputs(word, begin_field(visitor, name));
}

static void write_quoted(struct field_visitor *visitor, const char *name, const char *text)
{
	FILE *out = begin_field(visitor, name);

	putc('"', out);
	write_plain(out, text, "\"");
	putc('"', out);
}

static void write_open(struct field_visitor *visitor, const char *name, bool is_array)
{
	putc(is_array ? '[' : '{', begin_field(visitor, name));
	((struct text_field_writer *) visitor)->needs_comma = false;
}

static void write_close(struct field_visitor *visitor, bool is_array)
{
	putc(is_array ? ']' : '}', ((struct text_field_writer *) visitor)->out);
	((struct text_field_writer *) visitor)->needs_comma = true;
}

bool text_write_fields(FILE *out, const struct event *event, enum field_set set)
{
	struct text_field_writer writer = { { write_word, write_quoted, write_word, write_open,
					      write_close, NULL, NULL, NULL },
					    out,
					    false };

	event->visit_fields(event, set, &writer.visitor);
	return writer.needs_comma;
}

const char *text_of_root(enum stack_root root, bool has_frames)
{
	static const char *const texts[ROOT_COUNT] = {
		[ROOT_NO_STACK] = "[no stack]",
		[ROOT_COMPLETE] = "[startup code]",
		[ROOT_CUT] = "[cut]",
		[ROOT_UNSURE] = "[incomplete]",
		[ROOT_UNKNOWN_ID] = "[unknown stack]",
		[ROOT_MALFORMED] = "[malformed stack]",
	};

	return root == ROOT_COMPLETE && has_frames ? NULL : texts[root];
}

char *text_of_process(const struct process *process, bool with_host)
{
	const char *host = with_host ? process->key.host : "";

	if (!process->key.pid)
		return xformat("%s%s%s", host, *host ? ":" : "", process->name ?: "process");
	return xformat("%s%s%s[%" PRId64 "]", host, *host ? ":" : "", process->name ?: "",
		       process->key.pid);
}

char *text_of_thread(const struct thread *thread, bool with_host)
{
	const struct process *process = thread->process;
	bool is_named = thread->name &&
			strncmp(thread->name, process->name ?: "", LONGEST_THREAD_NAME) != 0;
	char *who = text_of_process(process, with_host), *text;
	char number[24] = "";

	if (thread->tid && thread->tid != process->key.pid)
		snprintf(number, sizeof(number), "/%" PRId64, thread->tid);
	text = is_named ? xformat("%s%s (%s)", who, number, thread->name)
			: xformat("%s%s", who, number);
	free(who);
	return text;
}
