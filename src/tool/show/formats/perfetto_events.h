/* SPDX-License-Identifier: MIT */
/* The state of a Perfetto export, and the functions that write the parts of one trace event. */
#ifndef TOOL_SHOW_FORMATS_PERFETTO_EVENTS_H
#define TOOL_SHOW_FORMATS_PERFETTO_EVENTS_H

#include "tool/show/formats/json.h"
#include "tool/show/formats/stack_slices.h"
#include "tool/show/formats/stack_texts.h"

enum {
	PERFETTO_PID_BITS = 22, /* Linux's limit */
	/* Added to a thread's id, for a second track beside the thread's own. */
	PERFETTO_SECOND_TRACK = 1 << 30,
};

struct perfetto_thread {
	bool has_measured_calls; /* slices of --functions or --locks, which samples would cross */
	bool has_second_track;
};

struct perfetto {
	struct report *report;
	struct json json;
	struct hash_map machines; /* a number from 1 for each host and pid namespace */
	VECTOR(bool) is_process_used;
	VECTOR(struct perfetto_thread) threads; /* by number */
	struct stack_texts stacks;
	span_list spans;	  /* the samples and the waits of --waits */
	bool has_function_slices; /* measured or sampled */
};

/* Returns the writer, which is inside the array of events. The first call opens the output. */
struct json *perfetto_output(struct perfetto *perfetto);

/* Opens the event's object, which the caller closes. Ids on the first machine are the real ones. */
struct json *perfetto_begin_event(struct perfetto *perfetto, const char *phase, const char *name,
				  const struct process *process, int64_t tid, int64_t time);

void perfetto_write_microseconds(struct json *json, const char *key, int64_t nanoseconds);

/* Writes the key "callstack", unless the event had no stack. */
void perfetto_write_stack(struct perfetto *perfetto, struct json *json, uint32_t stack);

/* Writes an object with the event's fields and its stack. */
void perfetto_write_arguments(struct perfetto *perfetto, struct json *json, const char *key,
			      const struct event *event);

/* Reads the trace again, and writes a slice for each stretch of --between. */
void perfetto_write_stretches(struct perfetto *perfetto);

#endif
