/* SPDX-License-Identifier: MIT */
/* What is known about one trace as a whole. The reader fills this in. */
#ifndef TOOL_MODEL_TRACE_INFO_H
#define TOOL_MODEL_TRACE_INFO_H

#include "tool/base/util/strings.h"
#include "tool/model/event.h"
#include "tool/model/process.h"
#include "tool/model/stack_table.h"
#include "tool/model/trace_health.h"

/* The process numbers in these two are those of the reading that found them. */
struct found_page_list {
	uint64_t round;
	int64_t time, pid;
	int64_t rss, pss, buffers;
	uint32_t process;
	bool is_whole;
};

struct listed_fork {
	uint64_t id;
	uint32_t process;
	bool is_child;
};

struct trace_info {
	const char *path;
	const string_list *other_paths; /* of traces that are read with it as one, or NULL */
	struct stack_table *stacks;
	struct process_table processes;
	struct trace_health health;

	/* The members of this group are known before the first event. */
	uint64_t enabled_kinds;		       /* a bit for each kind of event */
	VECTOR(const char *) tracepoint_names; /* of those that are enabled */
	bool has_stack_context;
	/* The trace has the frees of libraries' destructors, which LTTng's wrapper misses. */
	bool has_late_frees;
	bool lacks_pid, lacks_tid;
	const char *host; /* of the last channel; NULL if there is none */
	bool has_several_hosts;
	bool has_user_space; /* some channel is not the kernel's */

	/*
	 * Each thread's name at the end of the trace, by thread number, from an earlier reading.
	 * This is empty unless --tid needs it.
	 */
	VECTOR(const char *) final_thread_names;
	/* In order, as an earlier reading found them. Empty unless the measure needs them. */
	VECTOR(struct found_page_list) page_lists;
	VECTOR(struct listed_fork) forks;

	int64_t first_time, last_time;
	uint64_t event_count;
	uint64_t program_event_count; /* without bookkeeping */
	/* events that had the context before the provider was loaded */
	uint64_t empty_values;
	uint64_t stack_values;
	const char *provider_error; /* or NULL */
	bool has_modules;
	/* The trace has the events of record --fds, which enabled_kinds does not show. */
	bool has_descriptors;
	bool lacks_inherited_descriptors;
	bool has_newer_format;
	uint32_t sample_interval; /* the largest so far, or 0 if nothing was sampled */
	uint64_t sample_count;
	/* The trace has such events, or its settings event says that they were enabled. */
	bool has_watched_cpu, has_watched_waits;
	bool has_wait_accounts;
	uint32_t cpu_frequency; /* as given to record, or 0 */
	uint64_t samples_by_perf, samples_by_tick;
	int64_t min_wait; /* or 0 if the trace does not say */
	bool began_late;
	/*
	 * The processes that should have emitted an end event, and did not. This is 0 if record saw
	 * them end.
	 */
	unsigned unended_processes;
	bool mixes_processes; /* several processes share one pid, or have none */

	/* These are the results of --field, --group-by field and similar options. */
	VECTOR(uint32_t) group_names; /* in the strings, by an event's group */
	/* some groups are named by addresses, which differ between runs */
	bool has_address_groups;
	string_list unmatched_options;
};

static inline void trace_info_deinit(struct trace_info *trace)
{
	process_table_deinit(&trace->processes);
	vector_deinit(&trace->final_thread_names);
	vector_deinit(&trace->page_lists);
	vector_deinit(&trace->forks);
	vector_deinit(&trace->group_names);
	vector_deinit(&trace->tracepoint_names);
	strings_deinit(&trace->unmatched_options);
	trace_health_deinit(&trace->health);
}

/* Whether any process was still running at the end of the trace. Its blocks are then not leaks. */
static inline bool trace_has_running_process(const struct trace_info *trace)
{
	vector_for_each(process, &trace->processes.processes) {
		if ((*process)->was_left_running)
			return true;
	}
	return false;
}

static inline bool trace_has(const struct trace_info *trace, enum event_kind kind)
{
	return trace->enabled_kinds & KIND_BIT(kind);
}

#endif
