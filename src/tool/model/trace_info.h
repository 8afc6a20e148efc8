/* SPDX-License-Identifier: MIT */
/* What is known about one trace as a whole. Reading it fills this in. */
#ifndef TOOL_MODEL_TRACE_INFO_H
#define TOOL_MODEL_TRACE_INFO_H

#include "tool/base/util/strings.h"
#include "tool/model/event.h"
#include "tool/model/process.h"
#include "tool/model/stack_table.h"
#include "tool/model/trace_health.h"

struct trace_info {
	const char *path;
	const string_list *other_paths; /* of traces that are read with it as one, or NULL */
	struct stack_table *stacks;
	struct process_table processes;
	struct trace_health health;

	/* Known before the first event. */
	uint64_t enabled_kinds;		       /* a bit for each kind of event */
	VECTOR(const char *) tracepoint_names; /* of those that are enabled */
	bool has_stack_context;
	bool has_late_frees; /* those of libraries' destructors, which LTTng's wrapper misses */
	bool lacks_pid, lacks_tid;
	const char *host; /* of the last channel; NULL if there is none */
	bool has_several_hosts;
	bool has_user_space; /* some channel is not the kernel's */

	/* By number, as an earlier reading found them at the end. Empty unless --tid needs them. */
	VECTOR(const char *) final_thread_names;

	int64_t first_time, last_time;
	uint64_t event_count;
	uint64_t program_event_count; /* without bookkeeping */
	uint64_t empty_values;	      /* the context was there, and the provider was not */
	uint64_t stack_values;
	const char *provider_error; /* or NULL */
	bool has_modules;
	bool has_descriptors; /* of record --fds, which the enabled kinds leave out */
	bool lacks_inherited_descriptors;
	bool has_newer_format;
	uint32_t sample_interval; /* the largest so far, or 0 if nothing was sampled */
	uint64_t sample_count;
	bool has_watched_cpu, has_watched_waits; /* by the settings, or by such an event */
	bool has_wait_accounts;
	uint32_t cpu_frequency; /* that was asked for, or 0 */
	uint64_t samples_by_perf, samples_by_tick;
	int64_t min_wait; /* or 0 if the trace does not say */
	bool began_late;
	/* Those that could have said that they ended, and did not. 0 where record saw them end. */
	unsigned unended_processes;
	bool mixes_processes; /* several share one pid, or have none */

	/* What the options that name fields have found. */
	VECTOR(uint32_t) group_names; /* in the strings, by an event's group */
	bool has_address_groups;      /* which differ from one run to the next */
	string_list unmatched_options;
};

static inline void trace_info_deinit(struct trace_info *trace)
{
	process_table_deinit(&trace->processes);
	vector_deinit(&trace->final_thread_names);
	vector_deinit(&trace->group_names);
	vector_deinit(&trace->tracepoint_names);
	strings_deinit(&trace->unmatched_options);
	trace_health_deinit(&trace->health);
}

/* Whether a process was still running at the end, so that what it holds is not leaked. */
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
