/* SPDX-License-Identifier: MIT */
/*
 * Follows processes through fork and exec, and their modules through loads and unloads. It uses the
 * provider's module events if the trace has any. Otherwise it uses LTTng's state dump and library
 * events.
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
	/*
	 * This is 0 without the preload library. With that library, the process also emits an end
	 * event.
	 */
	uint64_t instance;
	/* From format 2 on, the provider alone emits an end event too, though only for exit. */
	bool tells_of_exit;
	bool has_ended;
	bool is_late;
	int64_t parent_pid;
	uint64_t adopted_namespace; /* the pid namespace from another trace, if the key has none */
	uint64_t tracer_address;    /* where the state dump saw liblttng-ust, or 0 */
	unsigned dumps;
	bool is_dumping;
	bool was_running_at_first_dump;
	const char *dumped_name;
	VECTOR(struct mapping) dumped;	     /* by the latest state dump */
	struct mapping awaiting_build_id;    /* unused if its module is NULL */
	VECTOR(struct past_mapping) history; /* only with keeps_history */
};

struct tracker {
	struct trace_info *trace;
	bool keeps_history;
	VECTOR(struct tracked_process) processes; /* by number */
	struct hash_map first_by_image;		  /* to tell a fork from a new program */
	/*
	 * Maps a key without its pid namespace to a process's number. This is needed when only some
	 * of the traces have the context pid_ns.
	 */
	struct hash_map by_bare_key;
	struct thread *last_thread;
};

void tracker_deinit(struct tracker *tracker);

/* Call this for each channel, before any event. */
void tracker_add_channel(struct tracker *tracker, struct channel_layout *channel);

/*
 * Returns the event's thread. For a bookkeeping event, it also updates the process and its modules.
 */
struct thread *tracker_follow(struct tracker *tracker, const struct source_event *event);

static inline struct tracked_process *tracker_state(struct tracker *tracker,
						    const struct process *process)
{
	return annotation_at(&tracker->processes, process->number);
}

/* Call this after the last event. */
void tracker_finish(struct tracker *tracker);

#endif
