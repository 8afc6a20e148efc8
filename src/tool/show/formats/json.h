/* SPDX-License-Identifier: MIT */
/* Writes JSON straight to a stream, so that an export of any length needs no memory. */
#ifndef TOOL_SHOW_FORMATS_JSON_H
#define TOOL_SHOW_FORMATS_JSON_H

#include <stdio.h>

#include "tool/analyse/caveats/caveats.h"
#include "tool/model/event.h"
#include "tool/model/stack_table.h"

/* In each function, the key is NULL inside an array and at the top. */
struct json {
	FILE *out;
	bool is_in_html;
	bool needs_comma;
};

/* The bracket is one of "{[" to open, and one of "}]" to close. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_text(struct json *json, const char *key, const char *text); /* NULL is null */
void json_number(struct json *json, const char *key, int64_t number);
void json_boolean(struct json *json, const char *key, bool value);
void json_literal(struct json *json, const char *key, const char *literal);

/* Writes a line break before the next item of an array. */
void json_new_line(struct json *json);

/* Writes the event's fields as members of the open object. */
void json_fields(struct json *json, const struct event *event, enum field_set set);

/* These write the names and ids of a process or a thread, as members of the open object. */
void json_process(struct json *json, const struct process *process);
void json_thread(struct json *json, const struct thread *thread);

/* Writes "sure" and "warnings" as members of the open object. */
void json_caveats(struct json *json, const caveat_list *caveats);

/* Writes one frame as an item of the open array. */
void json_place(struct json *json, const struct place *place);

/* How a stack with this root ends: "complete", "cut" and so on. */
const char *json_end_of(enum stack_root root);

#endif
