/* SPDX-License-Identifier: MIT */
/* The pieces of output for people. */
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
	module_set *shown_modules; /* gets those of the places that are written; or NULL */
};

enum color {
	COLOR_NONE,
	COLOR_STRONG,
	COLOR_FAINT,
	COLOR_EVENT,
	COLOR_WARNING,
};

/* Escapes the text. */
void text_write(FILE *out, const struct text_style *style, enum color color, const char *text);
void text_write_function(FILE *out, const struct text_style *style,
			 const struct function *function);

/* Relative to the style's directory, if it is under that. */
const char *text_of_path(const struct text_style *style, const char *path);

/* "grow at parse.c:12 (inlined)", with no indentation and no newline. */
void text_write_place(FILE *out, const struct text_style *style, const struct place *place);

/* "size = 16, ptr = 0x55d0c0a112a0". Returns whether there were any. */
bool text_write_fields(FILE *out, const struct event *event, enum field_set set);

/* What stands for the frames beyond a root, such as "[cut]". NULL under a complete stack. */
const char *text_of_root(enum stack_root root, bool has_frames);

/* "server[1234]", with the host in front if asked. The caller frees it. */
char *text_of_process(const struct process *process, bool with_host);

/* "server[1234]/1240 (worker)". A main thread has no number, and most have no name of their own. */
char *text_of_thread(const struct thread *thread, bool with_host);

#endif
