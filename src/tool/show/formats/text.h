/* SPDX-License-Identifier: MIT */
/* Writes functions, frames, fields, processes and threads as text for people to read. */
#ifndef TOOL_SHOW_FORMATS_TEXT_H
#define TOOL_SHOW_FORMATS_TEXT_H

#include <stdio.h>

#include "tool/analyse/core/measure.h"
#include "tool/model/process.h"
#include "tool/model/stack_table.h"

struct text_style {
	bool has_color;
	bool has_full_names;
	const char *directory; /* source files under it are shown relative to it; or NULL */
	bool keeps_all_frames;
	module_set *shown_modules; /* collects modules whose frames lack names; or NULL */
};

enum color {
	COLOR_NONE,
	COLOR_STRONG,
	COLOR_FAINT,
	COLOR_EVENT,
	COLOR_WARNING,
};

/* Writes the text in that color, with control characters escaped. */
void text_write(FILE *out, const struct text_style *style, enum color color, const char *text);
void text_write_function(FILE *out, const struct text_style *style,
			 const struct function *function);

/* Returns the path relative to the style's directory, or the whole path if it lies elsewhere. */
const char *text_of_path(const struct text_style *style, const char *path);

/* Writes a frame such as "grow at parse.c:12 (inlined)", with no indentation and no newline. */
void text_write_place(FILE *out, const struct text_style *style, const struct place *place);

/* Writes fields such as "size = 16, ptr = 0x55d0c0a112a0". Returns whether there were any. */
bool text_write_fields(FILE *out, const struct event *event, enum field_set set);

/*
 * Returns the mark for a stack's missing outer frames, such as "[cut]", or NULL if none are
 * missing.
 */
const char *text_of_root(enum stack_root root, bool has_frames);

/* Returns a name such as "server[1234]", with the host in front if asked. The caller frees it. */
char *text_of_process(const struct process *process, bool with_host);

/*
 * Returns a name such as "server[1234]/1240 (worker)". The number is left out for a main thread,
 * and the name in brackets if it is the process's. The caller frees it.
 */
char *text_of_thread(const struct thread *thread, bool with_host);

#endif
