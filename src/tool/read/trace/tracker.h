/* SPDX-License-Identifier: MIT */
/*
 * Follows processes through fork and exec, and their modules through loads and unloads: by the
 * provider's module events where there are any, and else by LTTng's state dump and library events.
 */
#ifndef TOOL_READ_TRACE_TRACKER_H
#define TOOL_READ_TRACE_TRACKER_H

#include "tool/model/trace_info.h"
#include "tool/read/decode/source_event.h"

struct past_mapping {
	int64_t time;
	struct mapping mapping;
};

struct tracked_process {
	bool has_module_events;
	uint64_t image;
	uint64_t instance;  /* 0 without the preload library, which also tells of the end */
	bool tells_of_exit; /* without it, from format 2 on, the provider does at least that */
	bool has_ended;
	bool is_late;
	int64_t parent_pid;
	uint64_t adopted_namespace; /* if its key has none, and another trace has told one */
	uint64_t tracer_address;    /* where the state dump saw liblttng-ust, or 0 */
	unsigned dumps;
	bool is_dumping;
	bool was_running_at_first_dump;
	const char *dumped_name;
	VECTOR(struct mapping) dumped;	     /* by the latest state dump */
	struct mapping awaiting_build_id;    /* if it has a module */
	VECTOR(struct past_mapping) history; /* only if the tracker keeps it */
};

struct tracker {
	struct trace_info *trace;
	bool keeps_history;
	VECTOR(struct tracked_process) processes; /* by number */
	struct hash_map first_by_image;		  /* to tell a fork from a new program */
	/* For traces of which only some have the context pid_ns. Each value is a process's number.
	 */
	struct hash_map by_bare_key;
	struct thread *last_thread;
};

void tracker_deinit(struct tracker *tracker);

/* Call it for each channel before any event. */
void tracker_add_channel(struct tracker *tracker, struct channel_layout *channel);

/* Takes note of a bookkeeping event. Returns the thread of any event. */
struct thread *tracker_follow(struct tracker *tracker, const struct source_event *event);

static inline struct tracked_process *tracker_state(struct tracker *tracker,
						    const struct process *process)
{
	return annotation_at(&tracker->processes, process->number);
}

/* Call it after the last event. */
void tracker_finish(struct tracker *tracker);

#endif
