/* SPDX-License-Identifier: MIT */
/* Turns the fields of a decoded event into the members of a struct event. */
#include <sys/param.h>
#include <unistd.h>

#include "common/format/stack_text.h"
#include "protocol/events/descriptor_events.h"
#include "protocol/events/realtime_events.h"
#include "protocol/events/sample_source.h"
#include "protocol/events/wait_account.h"
#include "tool/read/trace/reader_parts.h"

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
							  ? reader_restated_stack(reader, source)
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

bool reader_read_any_event(struct reader *reader, const struct source_event *source,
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

	event.stack = reader_recorded_stack(reader, source);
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
		event.stack = reader_restated_stack(reader, source);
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
