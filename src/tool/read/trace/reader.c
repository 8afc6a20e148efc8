/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/reader.h"

#include <fnmatch.h>

#include "tool/read/trace/reader_parts.h"
#include "tool/read/trace/source.h"
#include "tool/read/trace/source_follower.h"

#define ROLE(name) (UINT64_C(1) << ROLE_##name)

static bool is_usual(const struct event_layout *layout, const struct channel_layout *channel)
{
	uint64_t roles = layout->roles & ~channel->roles;

	if (channel->is_kernel || channel_has(channel, ROLE_KERNEL_STACK))
		return false;
	if (layout->kind == EVENT_REALLOC)
		return channel->stacks.count &&
		       roles == (ROLE(ADDRESS) | ROLE(SIZE) | ROLE(OLD_ADDRESS));
	if (layout->kind == EVENT_ALLOC)
		return (roles & ~ROLE(COUNT)) == (ROLE(ADDRESS) | ROLE(SIZE));
	return layout->kind == EVENT_FREE && roles == ROLE(ADDRESS);
}

static struct reading_plan make_plan(struct trace_info *trace, const struct event_layout *layout,
				     const struct channel_layout *channel)
{
	return (struct reading_plan){
		.name = string_pool_add(&trace->stacks->strings, layout->name),
		.kind = layout->kind,
		.has_stack = channel->stacks.count,
		.has_count = layout->roles & ROLE(COUNT),
		.address_place = layout->places[ROLE_ADDRESS],
		.size_place = layout->places[ROLE_SIZE],
		.old_address = number_place_of(layout, ROLE_OLD_ADDRESS),
		.thread = thread_places_of(channel, layout),
	};
}

static NOINLINE struct thread *ask_tracker(struct reader *reader, const struct source_event *source)
{
	struct thread *thread = tracker_follow(&reader->tracker, source);

	reader->process = thread->process;
	reader_update_version(reader);
	if (event_kind_is_bookkeeping(source->layout->kind))
		recent_threads_forget(&reader->recent);
	else
		recent_threads_add(&reader->recent, thread,
				   source_number(source, ROLE_PID_NAMESPACE, 0),
				   reader->locator.version,
				   resolved_id_salt(&reader->values, reader->locator.version));
	return thread;
}

static struct thread *follow_thread(struct reader *reader, const struct source_event *source)
{
	const struct recent_thread *recent =
		source->layout->roles && !event_kind_is_bookkeeping(source->layout->kind)
			? recent_threads_find(&reader->recent, &plan_of(reader, source)->thread,
					      source->words)
			: NULL;

	if (!recent)
		return ask_tracker(reader, source);
	reader->process = recent->thread->process;
	reader->locator.version = recent->version;
	return recent->thread;
}

static void count_calls(struct reader *reader)
{
	struct trace_info *trace = reader->trace;
	size_t count = reader->calls.next - reader->calls.first;

	trace->event_count += count;
	trace->program_event_count += count;
	if (count)
		trace->last_time = reader->calls.next[-1].time;
}

static NOINLINE bool pass_on_calls(struct reader *reader, const struct source_event *source)
{
	struct event *event = &reader->of_call;

	count_calls(reader);
	if (reader->gives_batches) {
		call_queue_pass_on(&reader->calls);
		return true;
	}
	event_set_call(event, --reader->calls.next);
	event->block.upcoming_address = source->upcoming_address;
	event->visit_fields = source->visit_fields;
	event->fields = source->fields;
	return reader->listener->event(reader->listener->data, event);
}

static void flush_calls(struct reader *reader)
{
	count_calls(reader);
	call_queue_flush(&reader->calls);
}

static NOINLINE bool read_unusual_event(struct reader *reader, const struct source_event *source)
{
	const struct event_listener *listener = reader->listener;
	struct trace_info *trace = reader->trace;
	bool goes_on;

	if (reader->gives_batches)
		flush_calls(reader);
	if (!trace->event_count++)
		trace->first_time = source->time;
	trace->last_time = reader->time = source->time;
	goes_on = reader_read_any_event(reader, source, follow_thread(reader, source));
	reader->gives_batches =
		reader->gives_batches && listener->calls->is_willing(listener->data);
	if (!reader->gives_batches)
		reader->calls.limit = reader->calls.first + 1;
	return goes_on;
}

/*
 * This gives what reader_read_any_event would, but sooner. The event must be usual, and the next
 * call must have its thread and its stack already.
 */
static ALWAYS_INLINE bool read_call(struct reader *reader, const struct source_event *source,
				    const struct reading_plan *plan)
{
	const union source_word *words = source->words;
	struct plain_call *call = reader->calls.next;

	call->address = words[plan->address_place].number;
	if (unlikely((uint32_t) call->address == UINT32_MAX || call->thread->is_tracers))
		return read_unusual_event(reader, source);
	if (plan->kind == EVENT_FREE) {
		call->size = call->old_address = 0;
	} else {
		uint64_t size = words[plan->size_place].number;

		if (unlikely((plan->has_count &&
			      __builtin_mul_overflow(size, source_number(source, ROLE_COUNT, 1),
						     &size)) ||
			     size > LARGEST_SIZE))
			return read_unusual_event(reader, source);
		call->size = size;
		call->old_address = number_at(words, &plan->old_address);
	}
	call->time = source->time;
	call->name = plan->name;
	call->kind = plan->kind;
	if (plan->has_stack)
		reader->trace->stack_values++;
	reader->calls.next = call + 1;
	return likely(call + 1 != reader->calls.limit) || pass_on_calls(reader, source);
}

/* Returns the id's stack, and keeps it for read_event, or a root if its calls are not plain. */
static uint32_t resolve_id(struct reader *reader, uint64_t id)
{
	const struct event_listener *listener = reader->listener;
	struct stack_values *values = &reader->values;
	uint32_t stack =
		stack_values_resolve(values, stack_values_find_id(values, id), &reader->locator);
	uint64_t key = id ^ resolved_id_salt(values, reader->locator.version);

	if (is_root(stack) ||
	    (reader->gives_batches && !listener->calls->takes_stack(listener->data, stack)))
		return ROOT_UNKNOWN_ID;
	*resolved_id_place(values, key) = (struct resolved_id){ key, stack };
	return stack;
}

/* For a usual event whose thread or stack has not been seen of late. */
static NOINLINE bool read_unfamiliar_call(struct reader *reader, const struct source_event *source)
{
	const struct reading_plan *plan = plan_of(reader, source);
	struct plain_call *call = reader->calls.next;

	if (!reader->trace->event_count)
		return read_unusual_event(reader, source);
	reader->time = source->time;
	call->thread = follow_thread(reader, source);
	call->stack = ROOT_NO_STACK;
	if (plan->has_stack) {
		if (source->stacks->type == STACK_VALUE_ID && !call->thread->is_tracers)
			call->stack = resolve_id(reader, source->stacks->value.number);
		if (is_root(call->stack))
			return read_unusual_event(reader, source);
	}
	return read_call(reader, source, plan);
}

static bool read_event(void *data, const struct source_event *source)
{
	struct reader *reader = data;
	const struct reading_plan *plan = plan_of(reader, source);
	const struct recent_thread *recent;
	uint32_t stack = ROOT_NO_STACK;

	if (unlikely(!source->layout->is_usual || source->precedes_overlap))
		return read_unusual_event(reader, source);
	recent = recent_threads_find(&reader->recent, &plan->thread, source->words);
	if (unlikely(!recent))
		return read_unfamiliar_call(reader, source);
	__builtin_prefetch(
		resolved_id_place(&reader->values, source->upcoming_id ^ recent->id_salt));
	if (plan->has_stack) {
		uint64_t key = source->stacks->value.number ^ recent->id_salt;
		const struct resolved_id *known = resolved_id_place(&reader->values, key);

		if (unlikely(source->stacks->type != STACK_VALUE_ID || known->key != key))
			return read_unfamiliar_call(reader, source);
		stack = known->stack;
	}
	reader->calls.next->thread = recent->thread;
	reader->calls.next->stack = stack;
	return read_call(reader, source, plan);
}

static void declare_tracepoint(struct reader *reader, uint32_t name,
			       const struct channel_layout *channel)
{
	struct trace_info *trace = reader->trace;

	echo_filter_declare(&reader->echoes, name, channel->trace);
	vector_push(&trace->tracepoint_names, string_pool_text(&trace->stacks->strings, name));
}

static bool add_channel(void *data, struct channel_layout *channel)
{
	struct reader *reader = data;
	struct trace_info *trace = reader->trace;
	bool has_stacks = channel->stacks.count || channel_has(channel, ROLE_KERNEL_STACK);

	if (reader->listener->only_channels_with &&
	    !(channel->kinds & reader->listener->only_channels_with))
		return false;
	tracker_add_channel(&reader->tracker, channel);
	trace->has_several_hosts |= trace->host && trace->host != channel->host;
	trace->host = channel->host;
	trace->has_user_space |= !channel->is_kernel;
	trace->enabled_kinds |= channel->kinds;
	trace->has_stack_context |= has_stacks;
	reader->allocations_have_stacks |=
		has_stacks && channel->kinds & (KIND_BIT(EVENT_ALLOC) | KIND_BIT(EVENT_MMAP));
	if (channel->events.count && (has_stacks || !channel->is_kernel)) {
		trace->lacks_pid |= !channel_has(channel, ROLE_PID) && !channel->pid;
		trace->lacks_tid |= !channel_has(channel, ROLE_TID) &&
				    channel->kinds & (KIND_BIT(EVENT_PROCESS) - 1);
	}
	vector_for_each(layout, &channel->events) {
		layout->user_value = reader->plans.count;
		vector_push(&reader->plans, make_plan(trace, layout, channel));
		layout->is_usual = is_usual(layout, channel);
		if (layout->kind == EVENT_TRACEPOINT)
			declare_tracepoint(reader, reader->plans.items[layout->user_value].name,
					   channel);
		trace->has_late_frees |= !fnmatch("lttng_ust_callstack_libc:*", layout->name, 0);
	}
	return true;
}

static void define_stack(void *data, uint64_t id, enum stack_end end, const uint64_t *frames,
			 unsigned count)
{
	struct reader *reader = data;
	uint64_t redefinitions = reader->values.redefinitions;

	stack_values_define(&reader->values, id, end, frames, count);
	if (reader->values.redefinitions != redefinitions)
		recent_threads_forget(&reader->recent);
}

/* Returns what the source is to call. */
static struct source_listener reader_init(struct reader *reader, struct trace_info *trace,
					  const struct event_listener *listener)
{
	*reader = (struct reader){ .locator = reader_locator,
				   .trace = trace,
				   .listener = listener,
				   .gives_batches = listener->calls,
				   .tracker.trace = trace,
				   .samples.trace = trace,
				   .lookahead.present = trace };
	call_queue_init(&reader->calls, listener->calls ? listener->calls->consume : NULL,
			listener->data);
	stack_values_init(&reader->values, trace->stacks);
	perf_maps_add(&reader->perf_maps, trace->path);
	for (size_t i = 0; trace->other_paths && i < trace->other_paths->count; i++)
		perf_maps_add(&reader->perf_maps, trace->other_paths->items[i]);
	return (struct source_listener){ add_channel, read_event, listener->progress, reader,
					 define_stack };
}

/* Brings the trace's description up to date with the events so far. */
static void reader_settle(struct reader *reader)
{
	struct trace_info *trace = reader->trace;

	if (reader->gives_batches)
		flush_calls(reader);
	trace->unended_processes = 0;
	tracker_finish(&reader->tracker);
	trace->provider_error = reader->values.error;
	trace->has_modules |= reader->lookahead.whole.has_modules;
}

static void reader_deinit(struct reader *reader)
{
	call_queue_deinit(&reader->calls);
	vector_deinit(&reader->plans);
	stack_values_deinit(&reader->values);
	sample_follower_deinit(&reader->samples);
	perf_maps_deinit(&reader->perf_maps);
	echo_filter_deinit(&reader->echoes);
	context_counters_deinit(&reader->counters);
	lookahead_deinit(&reader->lookahead);
	tracker_deinit(&reader->tracker);
}

char *trace_read(struct trace_info *trace, const struct event_listener *listener)
{
	struct reader reader;
	const struct source_listener source = reader_init(&reader, trace, listener);
	char *error = source_read(trace->path, trace->other_paths, &source, &trace->health);

	reader_settle(&reader);
	reader_deinit(&reader);
	return error;
}

struct trace_follower {
	struct reader reader;
	struct source_listener source;
	struct source_follower *files;
};

struct trace_follower *trace_follower_create(struct trace_info *trace,
					     const struct event_listener *listener)
{
	struct trace_follower *follower = xcalloc(1, sizeof(*follower));

	follower->source = reader_init(&follower->reader, trace, listener);
	follower->files = source_follower_create(trace->path, &follower->source, &trace->health);
	return follower;
}

bool trace_follower_read(struct trace_follower *follower)
{
	const bool continues = source_follower_read(follower->files);

	reader_settle(&follower->reader);
	return continues;
}

void trace_follower_destroy(struct trace_follower *follower)
{
	source_follower_destroy(follower->files);
	reader_deinit(&follower->reader);
	free(follower);
}
