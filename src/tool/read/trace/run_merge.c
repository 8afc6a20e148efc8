/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/run_merge.h"

#include <string.h>
#include <sys/param.h>

#include "tool/read/decode/binary_heap.h"

struct spelled_stack {
	enum stack_end end;
	unsigned count;
	uint64_t frames[]; /* innermost first */
};

/* It is used for one record after another. */
struct unpacked_event {
	struct source_event event;
	struct stack_value stack;
	struct plain_value values[ROLE_LIMIT];
};

void packed_origin_deinit(struct packed_origin *origin)
{
	vector_for_each(stack, &origin->stacks)
		free(*stack);
	vector_deinit(&origin->stacks);
	hash_map_deinit(&origin->stacks_by_id);
	packed_layouts_deinit(&origin->layouts);
}

static uint64_t stack_base(const struct packed_origin *origin, uint32_t process)
{
	return hash_number(hash_number(origin->salt) + process);
}

static void define_stack(void *data, uint32_t process, uint32_t number, enum stack_end end,
			 const uint64_t *frames, unsigned count)
{
	struct packed_origin *origin = data;
	const uint64_t id = stack_base(origin, process) + number;
	struct spelled_stack *stack;

	if (origin->listener->define_stack)
		origin->listener->define_stack(origin->listener->data, id, end, frames, count);
	if (!origin->layouts.has_samples || hash_map_get(&origin->stacks_by_id, id))
		return;
	stack = xcalloc(1, sizeof(*stack) + count * sizeof(*frames));
	stack->end = end;
	stack->count = count;
	for (unsigned i = 0; i < count; i++)
		stack->frames[i] = frames[count - 1 - i];
	vector_push(&origin->stacks, stack);
	*hash_map_slot(&origin->stacks_by_id, id) = origin->stacks.count;
}

struct stack_receiver packed_origin_receiver(struct packed_origin *origin)
{
	return (struct stack_receiver){ define_stack, origin };
}

static ALWAYS_INLINE bool precedes(const struct queued_run *a, const struct queued_run *b)
{
	return a->time != b->time ? a->time < b->time : a->order < b->order;
}

static void enqueue(struct run_merge *merge, struct queued_run added)
{
	binary_heap_add(&merge->queue, added, precedes);
}

struct held_batch *run_merge_take_spare(struct run_merge *merge)
{
	return merge->spare.count ? merge->spare.items[--merge->spare.count]
				  : xcalloc(1, sizeof(struct held_batch));
}

void run_merge_add(struct run_merge *merge, struct held_batch *held, uint64_t first_order)
{
	const struct unpacked_record *records = held->batch.records.items;

	held->runs_left = held->batch.runs.count;
	if (held->runs_left)
		merge->records_held += held->batch.records.capacity;
	else
		vector_push(&merge->spare, held);
	vector_for_each(run, &held->batch.runs)
		enqueue(merge, (struct queued_run){
				       .time = records[run->first].time + held->clock_offset,
				       .order = first_order++,
				       .next = records + run->first,
				       .end = records + run->end,
				       .thread = &run->thread,
				       .stack_base = stack_base(held->origin, run->thread.process),
				       .held = held });
}

static void end_run(struct run_merge *merge, struct held_batch *held)
{
	if (--held->runs_left)
		return;
	merge->records_held -= held->batch.records.capacity;
	vector_push(&merge->spare, held);
}

void run_merge_deinit(struct run_merge *merge)
{
	vector_for_each(run, &merge->queue)
		end_run(merge, run->held);
	vector_for_each(held, &merge->spare) {
		unpacked_batch_deinit(&(*held)->batch);
		free(*held);
	}
	vector_deinit(&merge->queue);
	vector_deinit(&merge->spare);
}

static NOINLINE bool pass_on_event(const struct queued_run *run,
				   const struct unpacked_record *record,
				   struct unpacked_event *unpacked)
{
	const struct packed_origin *origin = run->held->origin;
	const uint32_t place = hash_map_get(&origin->stacks_by_id, run->stack_base + record->stack);
	const struct spelled_stack *stack = place ? origin->stacks.items[place - 1] : NULL;
	struct source_event event = unpacked->event;
	struct unpacked_fields fields;

	unpacked_batch_read_event(&run->held->batch, record, &fields.storage);
	fields.stack_end = stack ? stack->end : STACK_UNSURE;
	fields.frames = stack ? (struct plain_value){ stack->count, stack->frames }
			      : (struct plain_value){ 0, "" };
	unpacked_fields_set_roles(&fields, event.layout, event.channel->roles, unpacked->values);
	event.visit_fields = unpacked_fields_visit;
	event.fields = &fields;
	return origin->listener->event(origin->listener->data, &event);
}

/* Passes on the run's next record, and those after it that are earlier than the limit. */
static ALWAYS_INLINE void pass_on_run(struct run_merge *merge, struct queued_run *run,
				      int64_t limit, struct unpacked_event *unpacked)
{
	const struct source_listener listener = *merge->listener;
	const struct packed_layouts *layouts = &run->held->origin->layouts;
	const struct unpacked_record *record = run->next, *end = run->end;
	const int64_t offset = run->held->clock_offset;
	struct source_event *event = &unpacked->event;
	struct plain_value *values = unpacked->values;
	int64_t time = MAX(merge->time, run->held->time);
	bool goes_on = true;

	values[ROLE_PID].number = run->thread->pid;
	values[ROLE_TID].number = run->thread->tid;
	values[ROLE_PID_NAMESPACE].number = run->thread->pid_namespace;
	values[ROLE_THREAD_NAME].data = run->thread->name;
	do {
		const bool has_stack = record->stack;
		const struct record_route *route = &layouts->routes[record->kind][has_stack];

		event->channel = route->channel;
		event->layout = route->layout;
		event->time = time = MAX(time, record->time + offset);
		event->fields = record;
		event->upcoming_address = record[RECORDS_AHEAD].block;
		event->upcoming_id = run->stack_base + record[RECORDS_AHEAD].stack;
		/* With no stack, the value is the text of one character that says so. */
		unpacked->stack.type = has_stack ? STACK_VALUE_ID : STACK_VALUE_TEXT;
		unpacked->stack.value.number = has_stack ? run->stack_base + record->stack : 1;
		values[ROLE_ADDRESS].number = record->block;
		values[ROLE_SIZE].number = record->size;
		values[ROLE_COUNT].number = values[ROLE_OLD_ADDRESS].number = record->extra;
		values[ROLE_RESULT].number = record->error;
		if (likely(route->layout))
			goes_on = likely(record->kind < FIRST_EVENT_KIND)
					  ? listener.event(listener.data, event)
					  : pass_on_event(run, record, unpacked);
	} while (++record < end && record->time + offset < limit && goes_on);
	merge->is_stopped = !goes_on;
	merge->time = time;
	run->next = record;
	run->time = record->time + offset;
}

void run_merge_pass_on_before(struct run_merge *merge, int64_t time)
{
	struct unpacked_event unpacked = {
		.event = { .stacks = &unpacked.stack,
			   .visit_fields = unpacked_call_visit,
			   .words = (const union source_word *) unpacked.values },
		.stack.value.data = STACK_WORD_UNSURE,
	};

	while (merge->queue.count && !merge->is_stopped && merge->queue.items[0].time < time) {
		struct queued_run *first = merge->queue.items;
		const size_t second = binary_heap_first_child(&merge->queue, (size_t) 0, precedes);

		pass_on_run(merge, first,
			    second < merge->queue.count ? MIN(first[second].time, time) : time,
			    &unpacked);
		if (first->next == first->end) {
			end_run(merge, first->held);
			*first = merge->queue.items[--merge->queue.count];
		}
		binary_heap_sink_first(&merge->queue, precedes);
	}
}
