#include "tool/trace/reader.h"

#include <fnmatch.h>

#include "common/format/sample_source.h"
#include "common/format/stack_text.h"
#include "tool/trace/lookahead.h"
#include "tool/trace/perf_maps.h"
#include "tool/trace/recent_threads.h"
#include "tool/trace/samples.h"
#include "tool/trace/source.h"

/* No call can succeed with more, and sums must not overflow. */
#define LARGEST_SIZE ((UINT64_C(1) << 56) - 1)

#define ROLE(name) (UINT64_C(1) << ROLE_##name)

struct reader {
	struct locator locator; /* first, so that its functions can get back here */
	struct recording *recording;
	const struct event_listener *listener;
	struct tracker tracker;
	struct recent_threads recent;
	struct lookahead lookahead;
	struct stack_values values;
	struct sample_follower samples;
	struct perf_maps perf_maps;
	bool allocations_have_stacks;
	struct process *process; /* of the event at hand */
	int64_t time;
	struct event usual; /* only read_usual_event sets it, and what it does not set stays 0 */
};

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
	    !reader->recording->health.lacks_beginning)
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
static void read_time_settings(struct recording *recording, const struct source_event *source)
{
	recording->cpu_frequency = source_number(source, ROLE_COUNT, 0);
	recording->min_wait = source_number(source, ROLE_SIZE, 0) & LARGEST_SIZE;
	recording->program_event_count++;
}

/* A sample's stack begins with our own signal, and time that none stands for has no stack. */
static void read_cpu_sample(struct recording *recording, struct event *event)
{
	struct stack_table *table = recording->stacks;

	recording->samples_by_perf +=
		event->flags == SAMPLE_BY_PERF || event->flags == SAMPLE_BESIDE_PERF;
	recording->samples_by_tick += event->flags == SAMPLE_BY_TICK;
	if (!event->flags)
		event->stack = call_tree_add(
			&table->tree, ROOT_COMPLETE,
			stack_table_add_frame(table, FRAME_NAME, NULL,
					      string_pool_add(&table->strings, "[unsampled]")));
	else if (!is_root(event->stack) &&
		 stack_table_top(table, event->stack)->kind == FRAME_SIGNAL)
		event->stack = call_tree_caller(&table->tree, event->stack);
}

static NOINLINE void read_payload(struct reader *reader, const struct source_event *source,
				  struct event *event)
{
	uint64_t count = source_number(source, ROLE_COUNT, 1);

	event->address = source_number(source, ROLE_ADDRESS, 0);
	event->old_address = source_number(source, ROLE_OLD_ADDRESS, 0);
	event->old_size = source_number(source, ROLE_OLD_SIZE, 0);
	event->flags = source_number(source, ROLE_FLAGS, 0);
	if (__builtin_mul_overflow(source_number(source, ROLE_SIZE, 0), count, &event->size) ||
	    event->size > LARGEST_SIZE) {
		event->size = 1;
		event->address = 0;
	}
	if (source_number(source, ROLE_RESULT, 0) || says_failure(event->address))
		event->address = 0;
	if (source_has(source, ROLE_TEXT)) {
		const char *heap = source_text(source, ROLE_TEXT);

		event->heap = string_pool_add(&reader->recording->stacks->strings,
					      *heap ? heap : "unnamed");
	}
	if (event->kind == EVENT_CPU_SAMPLE)
		read_cpu_sample(reader->recording, event);
	if (event->kind == EVENT_FUNCTION_ENTRY) {
		uint32_t entry = stack_values_add_address(&reader->values, ROOT_COMPLETE,
							  FRAME_ENTRY, event->address);

		event->function = call_tree_item(
			&reader->recording->stacks->tree,
			stack_values_resolve(&reader->values, entry, &reader->locator));
	}
	event->only_releases = (event->kind == EVENT_REALLOC || event->kind == EVENT_MREMAP) &&
			       reader->allocations_have_stacks && !source->channel->stacks.count;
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

static NOINLINE bool read_any_event(struct reader *reader, const struct source_event *source,
				    struct thread *thread)
{
	struct recording *recording = reader->recording;
	struct event event = { .kind = source->layout->kind,
			       .name = source->layout->user_value,
			       .time = source->time,
			       .thread = thread,
			       .upcoming_address = source->upcoming_address,
			       .precedes_overlap = source->precedes_overlap,
			       .visit_fields = source->visit_fields,
			       .fields = source->fields };

	event.stack = read_recorded_stack(reader, source);
	if (unlikely(event.thread->is_tracers) && !source->channel->is_kernel)
		look_for_late_start(reader, &event);
	if (event_kind_is_bookkeeping(event.kind)) {
		event.stack = ROOT_NO_STACK;
		event.lost = source_array(source, ROLE_NUMBERS).data;
		event.size = source_array(source, ROLE_NUMBERS).number;
		event.failure =
			source_has(source, ROLE_TEXT) ? source_text(source, ROLE_TEXT) : NULL;
		if (event.kind == EVENT_OTHER_BOOKKEEPING && source_has(source, ROLE_COUNT))
			read_time_settings(recording, source);
	} else {
		recording->program_event_count++;
		recording->stack_values += event.stack != ROOT_NO_STACK;
		recording->empty_values += !event.stack && source->channel->stacks.count;
		event.stack = stack_values_resolve(&reader->values, event.stack, &reader->locator);
		read_payload(reader, source, &event);
	}
	if (is_about_samples(source))
		sample_follower_add(&reader->samples, source, &event);
	if (event.age)
		event.stack = read_restated_stack(reader, source);
	/* A sample that picked nothing is still an answer. */
	recording->program_event_count += event.kind == EVENT_RESTATEMENT;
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

/*
 * Nearly every event is a plain call of malloc's family, with no stack or with a known id. This
 * gives the same as read_any_event, sooner. Returns NULL for any other.
 */
static ALWAYS_INLINE const struct event *
read_usual_event(struct reader *reader, const struct source_event *source, struct thread *thread)
{
	const struct event_layout *layout = source->layout;
	struct event *event = &reader->usual;

	if (unlikely(!layout->is_usual || thread->is_tracers || source->precedes_overlap))
		return NULL;
	event->address = source->words[layout->places[ROLE_ADDRESS]].number;
	event->size = event->old_address = 0;
	event->stack = ROOT_NO_STACK;
	if (unlikely(says_failure(event->address)))
		return NULL;
	if (layout->kind != EVENT_FREE) {
		event->old_address = source_number(source, ROLE_OLD_ADDRESS, 0);
		if (unlikely(__builtin_mul_overflow(source->words[layout->places[ROLE_SIZE]].number,
						    source_number(source, ROLE_COUNT, 1),
						    &event->size) ||
			     event->size > LARGEST_SIZE))
			return NULL;
	}
	if (source->channel->stacks.count) {
		if (unlikely(source->stacks->type != STACK_VALUE_ID))
			return NULL;
		event->stack =
			stack_values_resolve_id(&reader->values, source->stacks->value.number,
						source->upcoming_id, &reader->locator);
		if (unlikely(is_root(event->stack)))
			return NULL;
		reader->recording->stack_values++;
	}
	reader->recording->program_event_count++;
	event->kind = layout->kind;
	event->name = layout->user_value;
	event->time = source->time;
	event->thread = thread;
	event->upcoming_address = source->upcoming_address;
	event->visit_fields = source->visit_fields;
	event->fields = source->fields;
	return event;
}

static NOINLINE struct thread *ask_tracker(struct reader *reader, const struct source_event *source)
{
	struct thread *thread;

	if (reader->recording->event_count == 1)
		reader->recording->first_time = source->time;
	thread = tracker_follow(&reader->tracker, source);
	reader->process = thread->process;
	update_version(reader);
	if (event_kind_is_bookkeeping(source->layout->kind))
		recent_threads_forget(&reader->recent);
	else
		recent_threads_add(&reader->recent, thread, reader->locator.version);
	return thread;
}

static ALWAYS_INLINE struct thread *follow_thread(struct reader *reader,
						  const struct source_event *source)
{
	const struct recent_thread *recent = recent_threads_find(&reader->recent, source);

	if (unlikely(!recent || event_kind_is_bookkeeping(source->layout->kind)))
		return ask_tracker(reader, source);
	reader->process = recent->thread->process;
	reader->locator.version = recent->version;
	return recent->thread;
}

static bool read_event(void *data, const struct source_event *source)
{
	struct reader *reader = data;
	const struct event *event;
	struct thread *thread;

	reader->recording->event_count++;
	reader->recording->last_time = reader->time = source->time;
	thread = follow_thread(reader, source);
	event = read_usual_event(reader, source, thread);
	return event ? reader->listener->event(reader->listener->data, event)
		     : read_any_event(reader, source, thread);
}

static bool add_channel(void *data, struct channel_layout *channel)
{
	struct reader *reader = data;
	struct recording *recording = reader->recording;
	bool has_stacks = channel->stacks.count || channel_has(channel, ROLE_KERNEL_STACK);

	tracker_add_channel(&reader->tracker, channel);
	recording->has_several_hosts |= recording->host && recording->host != channel->host;
	recording->host = channel->host;
	recording->has_user_space |= !channel->is_kernel;
	recording->enabled_kinds |= channel->kinds;
	recording->has_stack_context |= has_stacks;
	reader->allocations_have_stacks |=
		has_stacks && channel->kinds & (1U << EVENT_ALLOC | 1U << EVENT_MMAP);
	if (channel->events.count && (has_stacks || !channel->is_kernel)) {
		recording->lacks_pid |= !channel_has(channel, ROLE_PID) && !channel->pid;
		recording->lacks_tid |= !channel_has(channel, ROLE_TID) &&
					channel->kinds & ((1U << EVENT_PROCESS) - 1);
	}
	vector_for_each(layout, &channel->events) {
		layout->user_value = string_pool_add(&recording->stacks->strings, layout->name);
		layout->is_usual = is_usual(layout, channel);
		recording->has_late_frees |=
			!fnmatch("lttng_ust_callstack_libc:*", layout->name, 0);
	}
	return true;
}

static void define_stack(void *reader, uint64_t id, enum stack_end end, const uint64_t *frames,
			 unsigned count)
{
	stack_values_define(&((struct reader *) reader)->values, id, end, frames, count);
}

char *trace_read(struct recording *recording, const struct event_listener *listener)
{
	struct reader reader = { .locator = { locate_address, locate_name, name_generated_code, 0 },
				 .recording = recording,
				 .listener = listener,
				 .usual.is_plain = true,
				 .tracker.recording = recording,
				 .samples.recording = recording,
				 .lookahead.present = recording };
	struct source_listener source = { add_channel, read_event, listener->progress, &reader,
					  define_stack };
	char *error;

	stack_values_init(&reader.values, recording->stacks);
	perf_maps_init(&reader.perf_maps, recording->path);
	error = source_read(recording->path, &source, &recording->health);
	tracker_finish(&reader.tracker);
	recording->provider_error = reader.values.error;
	recording->has_modules |= reader.lookahead.whole.has_modules;
	stack_values_deinit(&reader.values);
	sample_follower_deinit(&reader.samples);
	perf_maps_deinit(&reader.perf_maps);
	lookahead_deinit(&reader.lookahead);
	tracker_deinit(&reader.tracker);
	return error;
}
