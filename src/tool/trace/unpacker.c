#include "tool/trace/unpacker.h"

#include <string.h>

#include "common/format/context_name.h"
#include "tool/decode/field_text.h"
#include "tool/trace/packed_chunk.h"

enum {
	MAX_FIELDS = 4
};

/* The two channels that record would have had for these calls. */
struct unpacked_channels {
	const struct channel_layout *packed;
	/* The one with stacks, then the one of frees that have none. */
	struct channel_layout *channels[2];
	struct event_layout *layouts[2][HEAP_EVENT_COUNT]; /* NULL if the listener wants none */
};

struct call_field {
	const char *name;
	size_t offset;
	struct integer_form form;
};

#define FIELD(name, member, ...) \
	{ \
		name, offsetof(struct heap_call_values, member), \
		{ \
			64, __VA_ARGS__ \
		} \
	}
#define NUMBER(name, member) FIELD(name, member, false, false)
#define POINTER(name, member) FIELD(name, member, false, true)
#define SIZED_BLOCK NUMBER("size", size), POINTER("ptr", block)

/* clang-format off */
static const struct {
	const char *name;
	struct call_field fields[MAX_FIELDS + 1];
} call_events[HEAP_EVENT_COUNT] = {
	[HEAP_FREE] = { "lttng_ust_libc:free", { POINTER("ptr", block) } },
	[HEAP_MALLOC] = { "lttng_ust_libc:malloc", { SIZED_BLOCK } },
	[HEAP_CALLOC] = { "lttng_ust_libc:calloc", { NUMBER("nmemb", extra), SIZED_BLOCK } },
	[HEAP_REALLOC] = { "lttng_ust_libc:realloc", { POINTER("in_ptr", extra), SIZED_BLOCK } },
	[HEAP_MEMALIGN] = { "lttng_ust_libc:memalign", { NUMBER("alignment", extra), SIZED_BLOCK } },
	[HEAP_POSIX_MEMALIGN] = { "lttng_ust_libc:posix_memalign",
		{ POINTER("out_ptr", block), NUMBER("alignment", extra), NUMBER("size", size),
		  FIELD("result", error, true, false) } },
	[HEAP_OTHER_FREE] = { "lttng_ust_callstack_libc:free", { POINTER("ptr", block) } },
	[HEAP_OTHER_MALLOC] = { "lttng_ust_callstack_libc:malloc", { SIZED_BLOCK } },
	[HEAP_OTHER_MEMALIGN] = { "lttng_ust_callstack_libc:memalign",
		{ NUMBER("alignment", extra), SIZED_BLOCK } },
};
/* clang-format on */

static void visit_call(const struct event *event, struct field_visitor *visitor)
{
	const struct heap_call_values *call = event->fields;

	for (const struct call_field *field = call_events[call->event].fields; field->name; field++)
		field_text_integer(visitor, field->name,
				   *(const uint64_t *) ((const char *) call + field->offset),
				   field->form);
}

static struct channel_layout *make_channel(struct unpacker *unpacker,
					   struct unpacked_channels *channels, bool is_of_frees)
{
	struct member all[] = { { "vpid", MEMBER_INTEGER },
				{ "vtid", MEMBER_INTEGER },
				{ "pid_ns", MEMBER_INTEGER },
				{ "procname", MEMBER_TEXT },
				{ CONTEXT_FIELD_PREFIX "id", MEMBER_VARIANT } };
	struct channel_layout *channel = channel_layout_create(
		&(member_list){ .items = all, .count = ARRAY_SIZE(all) - 2 * is_of_frees });

	channel->host = channels->packed->host;
	for (int event = 0; event < HEAP_EVENT_COUNT; event++) {
		member_list payload = { 0 };

		for (const struct call_field *field = call_events[event].fields; field->name;
		     field++)
			vector_push(&payload, (struct member){ field->name, MEMBER_INTEGER });
		if (heap_event_frees(event) || !is_of_frees)
			channel_layout_add_event(channel, event, call_events[event].name, &payload);
		vector_deinit(&payload);
	}
	/* pass_on gives a plain value for every role. */
	vector_for_each(layout, &channel->events) {
		for (int role = 0; role < ROLE_LIMIT; role++)
			layout->places[role] = 2 * role;
	}
	if (unpacker->listener->channel(unpacker->listener->data, channel)) {
		for (int event = 0; event < HEAP_EVENT_COUNT; event++) {
			uint32_t number = hash_map_get(&channel->events_by_id, event);

			if (number)
				channels->layouts[is_of_frees][event] =
					&channel->events.items[number - 1];
		}
	}
	return channel;
}

static bool declares_calls(const struct channel_layout *channel)
{
	vector_for_each(layout, &channel->events) {
		if (layout->kind == EVENT_PACKED && layout->roles >> ROLE_BYTES & 1)
			return true;
	}
	return false;
}

static bool add_channel(void *data, struct channel_layout *channel)
{
	struct unpacker *unpacker = data;
	struct unpacked_channels *channels;

	if (channel->kinds != 1U << EVENT_PACKED)
		return unpacker->listener->channel(unpacker->listener->data, channel);
	if (!declares_calls(channel))
		return true;
	channels = xcalloc(1, sizeof(*channels));
	channels->packed = channel;
	channels->channels[false] = make_channel(unpacker, channels, false);
	channels->channels[true] = make_channel(unpacker, channels, true);
	vector_push(&unpacker->channels, channels);
	return channels->layouts[false][HEAP_MALLOC] || channels->layouts[true][HEAP_FREE];
}

static bool precedes(struct queued_chunk a, struct queued_chunk b)
{
	return a.time != b.time ? a.time < b.time : a.chunk->sequence < b.chunk->sequence;
}

static void enqueue(struct unpacker *unpacker, struct queued_chunk added)
{
	size_t at = unpacker->queue.count;

	vector_push(&unpacker->queue, added);
	for (; at && precedes(added, unpacker->queue.items[(at - 1) / 2]); at = (at - 1) / 2)
		unpacker->queue.items[at] = unpacker->queue.items[(at - 1) / 2];
	unpacker->queue.items[at] = added;
}

static ALWAYS_INLINE void sink_first(struct unpacker *unpacker, struct queued_chunk moved)
{
	struct queued_chunk *items = unpacker->queue.items;
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < unpacker->queue.count; at = child) {
		child += child + 1 < unpacker->queue.count &&
			 precedes(items[child + 1], items[child]);
		if (!precedes(items[child], moved))
			break;
		items[at] = items[child];
	}
	items[at] = moved;
}

/* Frees a chunk that has no more calls. */
static ALWAYS_INLINE bool has_call(struct unpacker *unpacker, struct queued_chunk *queued)
{
	if (likely(queued->chunk->decoded - queued->chunk->used > PACKED_CALLS_AHEAD) ||
	    packed_chunk_fill(queued->chunk, unpacker->listener)) {
		queued->time = packed_chunk_call(queued->chunk)->time;
		return true;
	}
	unpacker->has_met_damage |= packed_chunk_is_damaged(queued->chunk);
	free(queued->chunk);
	return false;
}

/* It is used for one call after another. */
struct unpacked_event {
	struct source_event event;
	struct stack_value stack;
	struct plain_value values[ROLE_LIMIT];
};

static ALWAYS_INLINE bool pass_on(const struct source_listener *listener,
				  const struct queued_chunk *queued,
				  struct unpacked_event *unpacked)
{
	const struct packed_chunk *chunk = queued->chunk;
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a freed chunk has left the queue */
	const struct heap_call_values *call = packed_chunk_call(chunk);
	struct source_event *event = &unpacked->event;
	struct plain_value *values = unpacked->values;
	bool is_bare_free = heap_event_frees(call->event) && !call->stack_id;

	event->channel = queued->channels->channels[is_bare_free];
	event->layout = queued->channels->layouts[is_bare_free][call->event];
	event->time = call->time;
	event->fields = call;
	event->upcoming_address = packed_chunk_upcoming(chunk)->block;
	event->upcoming_id = packed_chunk_upcoming(chunk)->stack_id;
	unpacked->stack.type = call->stack_id ? STACK_VALUE_ID : STACK_VALUE_TEXT;
	unpacked->stack.value.number = call->stack_id ?: 1;
	values[ROLE_ADDRESS].number = call->block;
	values[ROLE_SIZE].number = call->size;
	values[ROLE_COUNT].number = values[ROLE_OLD_ADDRESS].number = call->extra;
	values[ROLE_RESULT].number = call->error;
	values[ROLE_PID].number = chunk->pid;
	values[ROLE_TID].number = chunk->tid;
	values[ROLE_PID_NAMESPACE].number = chunk->pid_namespace;
	values[ROLE_THREAD_NAME].data = chunk->name;
	return !event->layout || listener->event(listener->data, event);
}

static NOINLINE void pass_on_before(struct unpacker *unpacker, int64_t time)
{
	struct unpacked_event unpacked = {
		.event = { .stacks = &unpacked.stack,
			   .visit_fields = visit_call,
			   .words = (const union source_word *) unpacked.values },
		.stack.value.data = STACK_WORD_UNSURE,
	};

	while (unpacker->queue.count && !unpacker->is_stopped &&
	       unpacker->queue.items[0].time < time) {
		struct queued_chunk *first = unpacker->queue.items;

		unpacker->is_stopped = !pass_on(unpacker->listener, first, &unpacked);
		first->chunk->used++;
		if (!has_call(unpacker, first))
			*first = unpacker->queue.items[--unpacker->queue.count];
		if (unpacker->queue.count > 1)
			sink_first(unpacker, *first);
	}
}

static void take_packed(struct unpacker *unpacker, const struct source_event *event)
{
	struct trace_health *health = unpacker->health;

	if (!source_has(event, ROLE_BYTES)) {
		(source_number(event, ROLE_FLAGS, 0)
			 ? trace_health_add_missing_process
			 : trace_health_add_gap)(health, source_text(event, ROLE_TEXT),
						 source_text(event, ROLE_SECOND_TEXT));
		return;
	}
	vector_for_each(channels, &unpacker->channels) {
		struct queued_chunk queued = { .channels = *channels };

		if ((*channels)->packed != event->channel)
			continue;
		queued.chunk = packed_chunk_create(source_array(event, ROLE_BYTES), event->time,
						   channels - unpacker->channels.items + 1);
		health->lost_events += queued.chunk->lost_calls;
		if (has_call(unpacker, &queued))
			enqueue(unpacker, queued);
	}
}

static NOINLINE bool merge_event(struct unpacker *unpacker, const struct source_event *event)
{
	if (unlikely(unpacker->queue.count))
		pass_on_before(unpacker, event->time);
	if (unlikely(event->layout->kind == EVENT_PACKED))
		take_packed(unpacker, event);
	else if (likely(!unpacker->is_stopped))
		unpacker->is_stopped = !unpacker->listener->event(unpacker->listener->data, event);
	return !unpacker->is_stopped;
}

/* A trace that has no packed calls pays for no more than a jump. */
static bool read_event(void *data, const struct source_event *event)
{
	struct unpacker *unpacker = data;

	if (!unpacker->channels.count && likely(event->layout->kind != EVENT_PACKED))
		return unpacker->listener->event(unpacker->listener->data, event);
	return merge_event(unpacker, event);
}

struct source_listener unpacker_init(struct unpacker *unpacker,
				     const struct source_listener *listener,
				     struct trace_health *health)
{
	*unpacker = (struct unpacker){ .listener = listener, .health = health };
	return (struct source_listener){ .channel = add_channel,
					 .event = read_event,
					 .progress = listener->progress,
					 .data = unpacker };
}

void unpacker_finish(struct unpacker *unpacker)
{
	pass_on_before(unpacker, INT64_MAX);
	unpacker->health->damaged_files += unpacker->has_met_damage;
	vector_for_each(queued, &unpacker->queue)
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a freed chunk has left the queue */
		free(queued->chunk);
	vector_for_each(channels, &unpacker->channels) {
		channel_layout_destroy((*channels)->channels[false]);
		channel_layout_destroy((*channels)->channels[true]);
		free(*channels);
	}
	vector_deinit(&unpacker->queue);
	vector_deinit(&unpacker->channels);
}
