/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/reader.h"

#include <fnmatch.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/format/stack_text.h"
#include "protocol/events/descriptor_events.h"
#include "protocol/events/realtime_events.h"
#include "protocol/events/sample_source.h"
#include "protocol/events/wait_account.h"
#include "tool/read/trace/context_counters.h"
#include "tool/read/trace/echoes.h"
#include "tool/read/trace/lookahead.h"
#include "tool/read/trace/perf_maps.h"
#include "tool/read/trace/recent_threads.h"
#include "tool/read/trace/samples.h"
#include "tool/read/trace/source.h"
#include "tool/read/trace/source_follower.h"

/* No call can succeed with more, and sums must not overflow. */
#define LARGEST_SIZE ((UINT64_C(1) << 56) - 1)

#define ROLE(name) (UINT64_C(1) << ROLE_##name)

/* How to read one class of events. The members after the name are for a usual class. */
struct reading_plan {
	uint32_t name; /* in the strings */
	enum event_kind kind;
	bool has_stack, has_count;
	uint8_t address_place, size_place;
	struct number_place old_address;
	struct thread_places thread;
};

struct reader {
	struct locator locator; /* first, so that its functions can get back here */
	struct trace_info *trace;
	const struct event_listener *listener;
	struct tracker tracker;
	struct recent_threads recent;
	struct lookahead lookahead;
	struct stack_values values;
	struct sample_follower samples;
	struct perf_maps perf_maps;
	struct echo_filter echoes;
	struct context_counters counters;
	bool allocations_have_stacks;
	struct process *process; /* of the event at hand */
	int64_t time;
	VECTOR(struct reading_plan) plans; /* by each layout's user_value */
	struct call_queue calls;
	bool gives_batches;   /* if not, the queue's limit is one call, and each becomes an event */
	struct event of_call; /* that event, in which what a call lacks stays 0 */
};

static const struct reading_plan *plan_of(const struct reader *reader,
					  const struct source_event *source)
{
	return &reader->plans.items[source->layout->user_value];
}

/* Lookahead and generated code can give two processes with equal modules different answers. */
static void update_version(struct reader *reader)
{
	bool is_like_others = tracker_state(&reader->tracker, reader->process)->has_module_events &&
			      !perf_maps_find(&reader->perf_maps, reader->process->key.pid);

	reader->locator.version =
		reader->process->modules.hash + (is_like_others ? 0 : reader->process->number);
}

static const struct mapping *find_ahead(struct reader *reader, uint64_t address, const char *name)
{
	struct process *process = reader->process;
	const struct mapping *mapping;

	/* A module event comes before the first stack that needs it, so anything else is generated
	 * code.
	 */
	if (tracker_state(&reader->tracker, process)->has_module_events &&
	    !reader->trace->health.lacks_beginning)
		return NULL;
	mapping = lookahead_find(&reader->lookahead, process, reader->time, address, name);
	if (!mapping || module_map_find(&process->modules, mapping->start, mapping->end))
		return NULL;
	module_map_set(&process->modules, mapping);
	recent_threads_forget(&reader->recent);
	update_version(reader);
	return mapping;
}

static const struct mapping *locate_address(struct locator *locator, uint64_t address)
{
	struct reader *reader = (struct reader *) locator;

	return module_map_find(&reader->process->modules, address, address + 1)
		       ?: find_ahead(reader, address, NULL);
}

static struct module *locate_name(struct locator *locator, const char *name)
{
	struct reader *reader = (struct reader *) locator;
	const struct module_map *map = &reader->process->modules;

	if (!module_map_find_name(map, name))
		find_ahead(reader, 0, name);
	return module_map_find_name(map, name);
}

static const char *name_generated_code(struct locator *locator, uint64_t address)
{
	struct reader *reader = (struct reader *) locator;
	struct perf_map *map = perf_maps_find(&reader->perf_maps, reader->process->key.pid);

	return map ? perf_map_name(map, address) : NULL;
}

static uint32_t read_value(struct reader *reader, const struct stack_value *stack)
{
	if (stack->type == STACK_VALUE_ID)
		return stack_values_find_id(&reader->values, stack->value.number);
	if (stack->type == STACK_VALUE_TEXT)
		return stack_values_add_text(&reader->values, stack->value.data,
					     stack->value.number);
	return ROOT_NO_STACK;
}

/* The kernel follows frame pointers, so its stacks are never sure. It marks a cut with all ones. */
static uint32_t read_kernel_stack(struct reader *reader, struct plain_value array)
{
	uint64_t length = array.number;
	uint32_t stack = length ? ROOT_UNSURE : ROOT_NO_STACK;

	for (uint64_t i = length < STACK_MAX_DEPTH ? length : STACK_MAX_DEPTH; i-- > 0;) {
		uint64_t address = ((const uint64_t *) array.data)[i];

		if (address != UINT64_MAX && address != UINT32_MAX)
			stack = stack_values_add_address(&reader->values, stack,
							 i ? FRAME_RETURN : FRAME_EXACT, address);
		else if (is_root(stack))
			stack = ROOT_CUT;
	}
	return stack;
}

static uint32_t read_restated_stack(struct reader *reader, const struct source_event *event)
{
	struct plain_value frames = source_array(event, ROLE_NUMBERS);
	uint64_t end = source_number(event, ROLE_FLAGS, 0);
	uint32_t stack = end == STACK_CUT			  ? ROOT_CUT
			 : end == STACK_COMPLETE && frames.number ? ROOT_COMPLETE
								  : ROOT_UNSURE;

	for (uint64_t i = frames.number < STACK_MAX_DEPTH ? frames.number : STACK_MAX_DEPTH;
	     i-- > 0;) {
		uint64_t address = ((const uint64_t *) frames.data)[i];
		bool is_signal = address == UINT64_MAX || address == UINT32_MAX;

		stack = stack_values_add_address(&reader->values, stack,
						 is_signal ? FRAME_SIGNAL : FRAME_RETURN,
						 is_signal ? 0 : address);
	}
	return stack_values_resolve(&reader->values, stack, &reader->locator);
}

/* From the best of the channel's contexts that has a stack. */
static NOINLINE uint32_t read_recorded_stack(struct reader *reader,
					     const struct source_event *event)
{
	const struct channel_layout *channel = event->channel;
	uint32_t best = ROOT_NO_STACK;

	if (channel_has(channel, ROLE_KERNEL_STACK))
		return read_kernel_stack(reader, source_array(event, ROLE_KERNEL_STACK));
	for (size_t i = 0; i < channel->stacks.count; i++) {
		uint32_t stack = read_value(reader, &event->stacks[i]);

		if (stack == ROOT_UNKNOWN_ID &&
		    lookahead_define_ids(&reader->lookahead, &reader->values))
			stack = read_value(reader, &event->stacks[i]);
		if (!is_root(stack))
			return stack;
		best = best ?: stack;
	}
	return best;
}

static bool says_failure(uint64_t address)
{
	return address == UINT64_MAX || address == UINT32_MAX;
}

/* That nothing blocked is an answer too. */
static void read_time_settings(struct trace_info *trace, const struct source_event *source)
{
	trace->cpu_frequency = source_number(source, ROLE_FREQUENCY, 0);
	trace->min_wait = source_number(source, ROLE_MIN_WAIT, 0) & LARGEST_SIZE;
	trace->has_watched_cpu |= trace->cpu_frequency != 0;
	trace->has_watched_waits |= trace->min_wait != 0;
	trace->program_event_count++;
}

static uint32_t stack_named(struct stack_table *table, const char *name)
{
	return call_tree_add(&table->tree, ROOT_COMPLETE,
			     stack_table_add_frame(table, FRAME_NAME, NULL,
						   string_pool_add(&table->strings, name)));
}

static uint32_t without_own_signal(const struct stack_table *table, uint32_t stack)
{
	return !is_root(stack) && stack_table_top(table, stack)->kind == FRAME_SIGNAL
		       ? call_tree_caller(&table->tree, stack)
		       : stack;
}

/* A sample's stack begins with our own signal, and time that none stands for has no stack. */
static void read_cpu_sample(struct trace_info *trace, struct event *event)
{
	const uint64_t source = event->cpu_sample.source;

	trace->has_watched_cpu = true;
	trace->samples_by_perf += source == SAMPLE_BY_PERF || source == SAMPLE_BESIDE_PERF;
	trace->samples_by_tick += source == SAMPLE_BY_TICK;
	event->stack = source ? without_own_signal(trace->stacks, event->stack)
			      : stack_named(trace->stacks, "[unsampled]");
}

/* One thread may tell of another. record's own signal begins the stack of a wait that it found. */
static void read_evidence(struct reader *reader, const struct source_event *source,
			  struct event *event)
{
	struct trace_info *trace = reader->trace;
	struct process *process = event->thread->process;
	const int64_t tid = (int64_t) source_number(source, ROLE_OWNER, 0);
	const unsigned of_death = ACCOUNT_IS_SIGN_OF_LIFE | ACCOUNT_IS_LAST;

	if (tid && event->thread->tid)
		event->thread = process_table_thread(&trace->processes, process, tid);
	if (event->kind == EVENT_WAIT_BEGIN) {
		event->age = (int64_t) MIN(source_number(source, ROLE_AGE, 0), LARGEST_SIZE);
		event->stack = without_own_signal(trace->stacks,
						  source_has(source, ROLE_NUMBERS)
							  ? read_restated_stack(reader, source)
							  : event->stack);
		return;
	}
	event->stack =
		event->kind == EVENT_COUNTERS ||
				(event->kind == EVENT_WAIT_ACCOUNT && event->wait_account.asleep) ||
				(event->kind == EVENT_MAPPING_ACCOUNT &&
				 event->address_space_growth)
			? stack_named(trace->stacks, UNATTRIBUTED_FRAME)
			: ROOT_NO_STACK;
	if (event->kind != EVENT_WAIT_ACCOUNT)
		return;
	trace->has_wait_accounts = true;
	if ((event->wait_account.flags & of_death) == of_death)
		process->death_time = event->time;
}

static void read_descriptor(struct trace_info *trace, const struct source_event *source,
			    struct event *event)
{
	const uint64_t number = source_number(source, ROLE_DESCRIPTOR, 0);
	const uint64_t flags = source_number(source, ROLE_FLAGS, 0);

	trace->has_descriptors = true;
	if (event_kind_is_bookkeeping(event->kind)) {
		event->thread->process->has_checked_descriptors = number && flags;
		trace->lacks_inherited_descriptors |= !number && !flags;
		trace->program_event_count++;
		return;
	}
	if (flags)
		event->stack = ROOT_NO_STACK;
	event->kind = flags == DESCRIPTOR_CLOSED_UNSEEN ? EVENT_FREE : event->kind;
	event->label = string_pool_add(&trace->stacks->strings, DESCRIPTOR_HEAP);
	event->is_resource = true;
	event->block = (struct block_event){
		.address = (uint64_t) (uint32_t) number + 1,
		.size = event->kind == EVENT_ALLOC,
		.is_bad_close = source_number(source, ROLE_RESULT, 0),
		.is_inherited = flags == DESCRIPTOR_INHERITED || number <= STDERR_FILENO,
	};
}

/* A fault's stack begins with our own signal. One that came without it has only its instruction. */
static uint32_t read_fault_stack(struct reader *reader, const struct event *event)
{
	if (!event->fault.instruction)
		return without_own_signal(reader->trace->stacks, event->stack);
	return stack_values_resolve(&reader->values,
				    stack_values_add_address(&reader->values, ROOT_UNSURE,
							     FRAME_EXACT, event->fault.instruction),
				    &reader->locator);
}

/* A call that failed has no address. Neither has one whose size no call can succeed with. */
static void read_address_and_size(const struct source_event *source, uint64_t *ret_address,
				  uint64_t *ret_size)
{
	*ret_address = source_number(source, ROLE_ADDRESS, 0);
	if (__builtin_mul_overflow(source_number(source, ROLE_SIZE, 0),
				   source_number(source, ROLE_COUNT, 1), ret_size) ||
	    *ret_size > LARGEST_SIZE) {
		*ret_size = 1;
		*ret_address = 0;
	}
	if (source_number(source, ROLE_RESULT, 0) || says_failure(*ret_address))
		*ret_address = 0;
}

static void read_members(const struct source_event *source, struct event *event)
{
	if (event_kind_is_of_heap(event->kind)) {
		read_address_and_size(source, &event->block.address, &event->block.size);
		event->block.old_address = source_number(source, ROLE_OLD_ADDRESS, 0);
		event->block.upcoming_address = source->upcoming_address;
	} else if (event_kind_is_of_mappings(event->kind)) {
		read_address_and_size(source, &event->mapping.address, &event->mapping.size);
		event->mapping.old_address = source_number(source, ROLE_OLD_ADDRESS, 0);
		event->mapping.old_size = source_number(source, ROLE_OLD_SIZE, 0);
		event->mapping.flags = source_number(source, ROLE_FLAGS, 0);
	} else if (event->kind != EVENT_TRACEPOINT) {
		for (int i = 0; i < EVENT_NUMBERS; i++)
			event->numbers[i] = source_number(
				source, ROLE_MEMBER + i,
				MIN(source_number(source, ROLE_AMOUNT + i, 0), LARGEST_SIZE));
	}
}

static NOINLINE void read_payload(struct reader *reader, const struct source_event *source,
				  struct event *event)
{
	read_members(source, event);
	if (source_has(source, ROLE_TEXT)) {
		const char *label = source_text(source, ROLE_TEXT);

		event->label = string_pool_add(&reader->trace->stacks->strings,
					       *label ? label : "unnamed");
	}
	reader->trace->has_watched_waits |= event->kind == EVENT_WAIT;
	if (event->kind == EVENT_CPU_SAMPLE)
		read_cpu_sample(reader->trace, event);
	if (event->kind == EVENT_FAULT)
		event->stack = read_fault_stack(reader, event);
	if (event->kind == EVENT_FUNCTION_ENTRY) {
		uint32_t entry = stack_values_add_address(&reader->values, ROOT_COMPLETE,
							  FRAME_ENTRY, event->function.address);

		event->function.frame = call_tree_item(
			&reader->trace->stacks->tree,
			stack_values_resolve(&reader->values, entry, &reader->locator));
	}
	event->only_releases = (event->kind == EVENT_REALLOC || event->kind == EVENT_MREMAP) &&
			       reader->allocations_have_stacks && !source->channel->stacks.count;
}

static void read_scan(const struct source_event *source, struct event *event)
{
	event->scan.words = source_array(source, ROLE_NUMBERS).data;
	event->scan.word_count = source_array(source, ROLE_NUMBERS).number;
	event->scan.failure = source_has(source, ROLE_TEXT) ? source_text(source, ROLE_TEXT) : NULL;
}

static void read_resident(const struct source_event *source, struct event *event)
{
	read_members(source, event);
	if (event->kind == EVENT_PAGE_LIST) {
		event->page_list.failure = source_text(source, ROLE_TEXT);
	} else if (event->kind == EVENT_PAGE_LIST_REGION) {
		event->region.path = source_text(source, ROLE_TEXT);
	} else if (event->kind == EVENT_PAGE_LIST_PAGES) {
		event->pages.states = source_array(source, ROLE_BYTES).data;
		event->pages.size = source_array(source, ROLE_BYTES).number;
	}
}

/*
 * LTTng dumps a starting program's state before any other library is set up. A first dump that has
 * stacks, or whose own allocations are traced, is of a program that was already running.
 */
static void look_for_late_start(struct reader *reader, const struct event *event)
{
	struct tracked_process *state = tracker_state(&reader->tracker, reader->process);

	if (state->is_dumping && state->dumps == 1 && (event->stack || event->kind == EVENT_ALLOC))
		state->was_running_at_first_dump = true;
}

/* As under record, the counters come just before their tracepoint. */
static bool pass_on_counters(struct reader *reader, const struct event *tracepoint,
			     const char *context)
{
	struct event event;

	if (trace_has(reader->trace, EVENT_COUNTERS) ||
	    !context_counters_read(&reader->counters, tracepoint, context, &event))
		return true;
	event.name =
		string_pool_add(&reader->trace->stacks->strings, REALTIME_PROVIDER ":counters");
	return reader->listener->event(reader->listener->data, &event);
}

static NOINLINE bool read_any_event(struct reader *reader, const struct source_event *source,
				    struct thread *thread)
{
	struct trace_info *trace = reader->trace;
	struct event event = { .kind = source->layout->kind,
			       .name = plan_of(reader, source)->name,
			       .time = source->time,
			       .thread = thread,
			       .precedes_overlap = source->precedes_overlap,
			       .visit_fields = source->visit_fields,
			       .fields = source->fields };

	event.stack = read_recorded_stack(reader, source);
	event.has_provider_stack = event.stack && !source->channel->is_kernel;
	if (is_echo(&reader->echoes, &event, source->channel->trace))
		return true;
	if (unlikely(event.thread->is_tracers) && !source->channel->is_kernel)
		look_for_late_start(reader, &event);
	if (event_kind_is_bookkeeping(event.kind)) {
		event.stack = ROOT_NO_STACK;
		if (event.kind == EVENT_SCAN)
			read_scan(source, &event);
		if (event.kind >= EVENT_RESIDENT_SIZE && event.kind <= EVENT_TRACER_MEMORY)
			read_resident(source, &event);
		if (source_has(source, ROLE_FREQUENCY))
			read_time_settings(trace, source);
	} else {
		trace->program_event_count += !event_kind_is_evidence(event.kind);
		trace->stack_values += event.stack != ROOT_NO_STACK;
		trace->empty_values += !event.stack && source->channel->stacks.count;
		event.stack = stack_values_resolve(&reader->values, event.stack, &reader->locator);
		read_payload(reader, source, &event);
	}
	if (source_has(source, ROLE_DESCRIPTOR))
		read_descriptor(trace, source, &event);
	if (is_about_samples(source))
		sample_follower_add(&reader->samples, source, &event);
	if (event.age)
		event.stack = read_restated_stack(reader, source);
	if (event_kind_is_evidence(event.kind))
		read_evidence(reader, source, &event);
	/* A sample that picked nothing is still an answer, and so is a thread without faults. */
	trace->program_event_count +=
		event.kind == EVENT_RESTATEMENT || event.kind == EVENT_COUNTERS;
	if (event.kind == EVENT_TRACEPOINT && source->channel->counters_context &&
	    !pass_on_counters(reader, &event, source->channel->counters_context))
		return false;
	return reader->listener->event(reader->listener->data, &event);
}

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
	update_version(reader);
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
	goes_on = read_any_event(reader, source, follow_thread(reader, source));
	reader->gives_batches =
		reader->gives_batches && listener->calls->is_willing(listener->data);
	if (!reader->gives_batches)
		reader->calls.limit = reader->calls.first + 1;
	return goes_on;
}

/*
 * This gives what read_any_event would, but sooner. The event must be usual, and the next call must
 * have its thread and its stack already.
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
	*reader =
		(struct reader){ .locator = { locate_address, locate_name, name_generated_code, 0 },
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
