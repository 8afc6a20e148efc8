/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/tracker.h"

#include <string.h>

#include "common/format/process_events.h"
#include "common/format/tracer_library.h"

enum {
	VDSO_BYTES = 0x2000, /* the state dump gives it no size */
};

#define AMBIGUOUS_MODULE "[ambiguous]"

void tracker_deinit(struct tracker *tracker)
{
	vector_for_each(state, &tracker->processes) {
		vector_deinit(&state->dumped);
		vector_deinit(&state->history);
	}
	vector_deinit(&tracker->processes);
	hash_map_deinit(&tracker->first_by_image);
	hash_map_deinit(&tracker->by_bare_key);
}

void tracker_add_channel(struct tracker *tracker, struct channel_layout *channel)
{
	channel->host = string_pool_intern(&tracker->trace->stacks->strings, channel->host);
}

static const char *keep(struct tracker *tracker, const char *text)
{
	return string_pool_intern(&tracker->trace->stacks->strings, text);
}

/*
 * Two sessions may trace one process, and only one of them record its PID namespace. The process
 * keeps the key that it was first seen with.
 */
static struct process *find_process(struct tracker *tracker, const struct process_key *key)
{
	struct process_table *table = &tracker->trace->processes;
	struct process *process = process_table_find(table, key);
	struct process_key bare = { key->host, 0, key->pid };
	uint32_t *number;

	if (process)
		return process;
	number = hash_map_slot(&tracker->by_bare_key, process_key_hash(&bare));
	process = *number ? table->processes.items[*number - 1] : NULL;
	if (process && key->pid && !(key->pid_namespace && process->key.pid_namespace)) {
		uint64_t *adopted = &tracker_state(tracker, process)->adopted_namespace;

		*adopted = *adopted ?: key->pid_namespace;
		if (!key->pid_namespace || *adopted == key->pid_namespace)
			return process_table_find(table, &process->key);
	}
	process = process_table_add(table, key);
	*number = *number ?: process->number;
	return process;
}

static struct thread *find_thread(struct tracker *tracker, const struct source_event *event)
{
	const struct channel_layout *channel = event->channel;
	struct process_table *table = &tracker->trace->processes;
	struct process_key key = { channel->host, source_number(event, ROLE_PID_NAMESPACE, 0),
				   source_number(event, ROLE_PID, channel->pid) };
	int64_t tid = source_number(event, ROLE_TID, 0);
	struct thread *thread = tracker->last_thread;
	struct process *process = thread ? thread->process : NULL;

	if (!process || memcmp(&process->key, &key, sizeof(key)) != 0)
		process = find_process(tracker, &key);
	if (!thread || thread->process != process || thread->tid != tid)
		thread = tracker->last_thread = process_table_thread(table, process, tid);
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): adding never fails */
	if (unlikely(!process->name) && tid == key.pid && !channel->is_kernel) {
		const char *name = channel->procname ?: source_text(event, ROLE_THREAD_NAME);

		process->name = *name ? keep(tracker, name) : NULL;
	}
	if (unlikely(channel_has(channel, ROLE_THREAD_NAME)) && !thread->name)
		thread->name = keep(tracker, source_text(event, ROLE_THREAD_NAME));
	return thread;
}

/*
 * The pid now belongs to another program. Returns the same thread in the new process. is_exec is a
 * guess, for a process that could not say how it ended.
 */
static struct thread *replace_process(struct tracker *tracker, struct thread *thread, bool is_exec)
{
	struct process_table *table = &tracker->trace->processes;

	if (!tracker_state(tracker, thread->process)->instance)
		thread->process->ended_in_exec = is_exec;
	tracker->last_thread = process_table_thread(
		table, process_table_add(table, &thread->process->key), thread->tid);
	return tracker->last_thread;
}

/* The number of the first process of this host to have the image, which only a fork hands on. */
static uint32_t *first_with_image(struct tracker *tracker, const struct process *process,
				  uint64_t image)
{
	return hash_map_slot(&tracker->first_by_image,
			     hash_number(image) + (uintptr_t) process->key.host);
}

static void note_image(struct tracker *tracker, struct process *process, uint64_t image)
{
	uint32_t *first = first_with_image(tracker, process, image);

	if (!*first)
		*first = process->number;
	process->is_fork |= *first != process->number;
}

static struct thread *note_process(struct tracker *tracker, struct thread *thread,
				   const struct source_event *event)
{
	uint64_t image = source_number(event, ROLE_IMAGE, 0);
	uint64_t instance = source_number(event, ROLE_INSTANCE, 0);
	int64_t parent_pid = source_number(event, ROLE_PARENT, 0);
	struct tracked_process *state = tracker_state(tracker, thread->process);
	struct trace_info *trace = tracker->trace;

	trace->has_newer_format |= source_number(event, ROLE_FORMAT, 0) > TRACE_FORMAT_VERSION;
	if (!thread->process->key.pid) {
		trace->mixes_processes |=
			state->has_module_events &&
			(state->image != image || state->parent_pid != parent_pid);
	} else if (parent_pid == thread->process->key.pid && !instance) {
		trace->mixes_processes = true;
	} else if (state->has_module_events &&
		   (state->image != image || state->instance != instance)) {
		/* An exec draws a new image. One seen before is a fork that has reused the pid. */
		thread = replace_process(tracker, thread,
					 !*first_with_image(tracker, thread->process, image));
		state = tracker_state(tracker, thread->process);
	}
	note_image(tracker, thread->process, image);
	state->has_module_events = true;
	state->image = image;
	state->instance = instance;
	if (instance && !thread->process->hooked_time)
		thread->process->hooked_time = event->time;
	state->tells_of_exit = !trace->has_newer_format && source_number(event, ROLE_FORMAT, 0) > 1;
	state->is_late |= source_number(event, ROLE_FLAGS, 0);
	thread->process->was_attached =
		state->is_late && instance && trace_is_made_by_record(&trace->health);
	/* It says this again after an exec that has failed. */
	state->has_ended = thread->process->ended_in_exec = false;
	thread->process->end_time = 0;
	thread->process->page_size = source_number(event, ROLE_PAGE_SIZE, 0);
	state->parent_pid = parent_pid;
	return thread;
}

static void install(struct tracker *tracker, struct process *process, struct mapping mapping,
		    int64_t time)
{
	const struct mapping *old = module_map_find(&process->modules, mapping.start, mapping.end);
	uint64_t hash = process->modules.hash;

	if (old && old->is_from_provider && !mapping.is_from_provider && mapping.module)
		return;
	/* With no pids, two programs at one address cannot be told apart, so neither names it. */
	if (old && !process->key.pid && tracker->trace->mixes_processes && mapping.module &&
	    (old->module->name != mapping.module->name || old->bias != mapping.bias)) {
		mapping.start = old->start < mapping.start ? old->start : mapping.start;
		mapping.end = old->end > mapping.end ? old->end : mapping.end;
		mapping.bias = 0;
		mapping.module = stack_table_add_module(
			tracker->trace->stacks, &(struct module){ .path = AMBIGUOUS_MODULE });
	}
	module_map_set(&process->modules, &mapping);
	tracker->trace->has_modules = true;
	if (tracker->keeps_history && (hash != process->modules.hash || !mapping.module))
		vector_push(&tracker_state(tracker, process)->history,
			    (struct past_mapping){ time, mapping });
}

static struct mapping read_range(const struct source_event *event)
{
	uint64_t start = source_number(event, ROLE_ADDRESS, 0);

	return (struct mapping){ .start = start,
				 .end = start + source_number(event, ROLE_SIZE, 1),
				 .bias = source_number(event, ROLE_BIAS, start) };
}

static void note_module(struct tracker *tracker, struct process *process,
			const struct source_event *event)
{
	char *build_id = source_hex(event, ROLE_BYTES);
	struct module module = { .path = source_text(event, ROLE_TEXT),
				 .build_id = build_id,
				 .seen_at = tracker->trace->first_time };
	struct mapping mapping = read_range(event);

	mapping.is_from_provider = true;
	if (*module.path)
		mapping.module = stack_table_add_module(tracker->trace->stacks, &module);
	if (mapping.module && !process->name && !strstr(mapping.module->name, ".so") &&
	    *module.path == '/')
		process->name = mapping.module->name;
	install(tracker, process, mapping, event->time);
	free(build_id);
}

static void install_dumped(struct tracker *tracker, struct process *process, struct mapping mapping,
			   int64_t time)
{
	struct tracked_process *state = tracker_state(tracker, process);

	if (state->is_dumping)
		vector_push(&state->dumped, mapping);
	install(tracker, process, mapping, time);
}

/* The thread that dumps the state is LTTng's, except under record, where it is the first one. */
static bool is_listener(const struct thread *thread)
{
	return thread->tid && thread->tid != thread->process->key.pid;
}

/* A state dump after an exec looks like one made on request, but the tracer has moved. */
static struct thread *note_tracer(struct tracker *tracker, struct thread *thread, uint64_t address,
				  int64_t time)
{
	struct tracked_process *state = tracker_state(tracker, thread->process);
	bool has_moved = state->tracer_address && state->tracer_address != address;

	if (has_moved && !thread->process->key.pid) {
		tracker->trace->mixes_processes = true;
	} else if (has_moved) {
		struct tracked_process old = *state;

		thread = replace_process(tracker, thread, true);
		thread->is_tracers = is_listener(thread);
		state = tracker_state(tracker, thread->process);
		*state = (struct tracked_process){ .dumps = 1,
						   .is_dumping = true,
						   .dumped_name = old.dumped_name };
		vector_for_each(mapping, &old.dumped)
			install(tracker, thread->process, *mapping, time);
	}
	state->tracer_address = address;
	note_image(tracker, thread->process, address);
	return thread;
}

static struct thread *note_library(struct tracker *tracker, struct thread *thread,
				   const struct source_event *event)
{
	bool has_build_id = source_number(event, ROLE_HAS_BUILD_ID, 0);
	struct module module = { .path = source_text(event, ROLE_TEXT),
				 .build_id = has_build_id ? NULL : "",
				 .seen_at = tracker->trace->first_time,
				 .counts_from_first_segment =
					 source_number(event, ROLE_IS_PIC, 1) };
	struct mapping mapping = read_range(event);

	if (!module.counts_from_first_segment)
		mapping.bias = 0;
	if (*module.path == '[' && strstr(module.path, "vdso")) {
		module.path = "[vdso]";
		mapping.bias = mapping.start;
		mapping.end = mapping.start + VDSO_BYTES;
	}
	mapping.module = stack_table_add_module(tracker->trace->stacks, &module);
	if (event->layout->kind == EVENT_DUMP_MODULE &&
	    tracer_library_of(module.path) == TRACER_CORE)
		thread = note_tracer(tracker, thread, mapping.start, event->time);
	if (has_build_id && event->channel->kinds & KIND_BIT(EVENT_BUILD_ID))
		tracker_state(tracker, thread->process)->awaiting_build_id = mapping;
	else
		install_dumped(tracker, thread->process, mapping, event->time);
	return thread;
}

static void note_build_id(struct tracker *tracker, struct process *process,
			  const struct source_event *event)
{
	struct tracked_process *state = tracker_state(tracker, process);
	struct mapping mapping = state->awaiting_build_id;
	struct module module;
	char *build_id;

	if (!mapping.module || mapping.start != read_range(event).start)
		return;
	state->awaiting_build_id.module = NULL;
	module = *mapping.module;
	module.build_id = build_id = source_hex(event, ROLE_BYTES);
	mapping.module = stack_table_add_module(tracker->trace->stacks, &module);
	install_dumped(tracker, process, mapping, event->time);
	free(build_id);
}

static void note_thread_name(struct tracker *tracker, struct thread *thread,
			     const struct source_event *event)
{
	int64_t tid = source_number(event, ROLE_OWNER, 0);

	if (tid && thread->tid)
		thread = process_table_thread(&tracker->trace->processes, thread->process, tid);
	thread->name = keep(tracker, source_text(event, ROLE_TEXT));
}

static struct thread *note_bookkeeping(struct tracker *tracker, struct thread *thread,
				       const struct source_event *event)
{
	struct process *process = thread->process;
	struct tracked_process *state = tracker_state(tracker, process);

	switch (event->layout->kind) {
	case EVENT_PROCESS:
		return note_process(tracker, thread, event);
	case EVENT_MODULE:
		note_module(tracker, process, event);
		break;
	case EVENT_PROCESS_END:
		state->has_ended = true;
		process->end_time = event->time;
		process->ended_in_exec = source_number(event, ROLE_FLAGS, 0);
		break;
	case EVENT_DUMP_START:
		/* A new program's first events. It announces itself once lttng-ust has started. */
		if (process->key.pid && state->instance &&
		    (state->has_ended || thread->tid == process->key.pid)) {
			thread = replace_process(tracker, thread, false);
			state = tracker_state(tracker, thread->process);
		}
		thread->is_tracers = is_listener(thread);
		state->is_dumping = true;
		state->dumped.count = 0;
		state->dumps++;
		break;
	case EVENT_DUMP_END:
		state->is_dumping = false;
		process->name = process->name ?: state->dumped_name;
		break;
	case EVENT_THREAD_NAME:
		note_thread_name(tracker, thread, event);
		break;
	case EVENT_DUMP_NAME:
		state->dumped_name = keep(tracker, source_text(event, ROLE_TEXT));
		break;
	case EVENT_DUMP_MODULE:
	case EVENT_LIBRARY_LOAD:
		return note_library(tracker, thread, event);
	case EVENT_LIBRARY_UNLOAD:
		install(tracker, process, read_range(event), event->time);
		break;
	case EVENT_BUILD_ID:
		note_build_id(tracker, process, event);
		break;
	default:
		break;
	}
	return thread;
}

struct thread *tracker_follow(struct tracker *tracker, const struct source_event *event)
{
	struct thread *thread = find_thread(tracker, event);

	return event_kind_is_bookkeeping(event->layout->kind)
		       ? note_bookkeeping(tracker, thread, event)
		       : thread;
}

/* The provider alone hears of no exec, and of no _exit, which is how most forks end. */
static bool should_have_ended(const struct tracked_process *state, const struct process *process)
{
	return state->instance ||
	       (state->tells_of_exit && !process->is_fork && !process->ended_in_exec);
}

/* Any other that did not say that it ended may have been killed, and keeps its leaks. */
static bool was_left_running(const struct trace_info *trace, const struct tracked_process *state,
			     const struct process *process)
{
	if (state->has_ended || process->ended_in_exec)
		return false;
	return process->has_samples ||
	       (state->instance &&
		(trace->health.is_being_recorded || trace->health.is_outlived || state->is_late));
}

void tracker_finish(struct tracker *tracker)
{
	struct trace_info *trace = tracker->trace;

	vector_for_each(process, &trace->processes.processes) {
		const struct tracked_process *state = tracker_state(tracker, *process);

		(*process)->was_left_running = was_left_running(trace, state, *process);
		trace->began_late |= (*process)->was_sampled_late;
		if (!(*process)->is_fork && !(*process)->ordinal)
			trace->began_late |= state->was_running_at_first_dump || state->is_late;
		if (should_have_ended(state, *process) && !state->has_ended &&
		    !trace->health.is_finished && !(*process)->was_left_running)
			trace->unended_processes++;
	}
}
