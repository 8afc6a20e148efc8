/* SPDX-License-Identifier: MIT */
/* One stream file of a CTF export. Each event gets the contexts that tell its process and thread.
 */
#ifndef TOOL_SHOW_EXPORT_EXPORT_STREAM_H
#define TOOL_SHOW_EXPORT_EXPORT_STREAM_H

#include "tool/show/export/ctf_sink.h"
#include "tool/show/export/stack_context.h"
#include "tool/show/plugin/message_maker.h"

/* Set the first three members, and zero the rest. */
struct export_stream {
	struct ctf_sink *sink;
	const struct trace_info *trace; /* as the first reading left it */
	struct stack_contexts *stacks;	/* NULL if the stream's events have no stacks */
	struct message_maker maker;
	unsigned events_in_packet;
};

/* The name becomes the file's. */
void export_stream_begin(struct export_stream *stream, bt_trace *trace, bt_clock_class *clock,
			 const char *name);

/* Ends the stream's file, and continues in a new file that has the same event classes. */
void export_stream_switch(struct export_stream *stream, const char *name);

/* The last packet says how many events and packets the recording lost. */
void export_stream_add_losses(struct export_stream *stream, const struct trace_health *health);
void export_stream_end(struct export_stream *stream);

/* The thread's name may be NULL. */
void export_stream_add(struct export_stream *stream, const struct event *event,
		       const char *thread_name);

enum made_form {
	MADE_UNSIGNED,
	MADE_SIGNED,
	MADE_HEXADECIMAL,
	MADE_EMPTY_TEXT,
};

/* A field of an event that the export makes up. A NULL name ends a list of them. */
struct made_field {
	const char *name;
	uint64_t value;
	enum made_form form;
};

/* Returns a copy of the event with another name and other fields. The copy points to the fields. */
struct event event_with_fields(const struct event *event, uint32_t name,
			       const struct made_field *fields);

#endif
