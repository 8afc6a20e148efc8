/* The input is packed events, each after a byte of its length. They are unpacked and merged. */
#include <string.h>

#include "common/format/packed_calls.h"
#include "fuzz.h"
#include "tool/trace/unpacker.h"

enum {
	NANOSECONDS_BETWEEN_EVENTS = 1000
};

static volatile uint64_t used;
static int64_t latest;

static void use_text(struct field_visitor *visitor, const char *name, const char *text)
{
	(void) visitor;
	used += strlen(name) + strlen(text);
}

static bool use_channel(void *data, struct channel_layout *channel)
{
	(void) data;
	return channel->events.count;
}

static bool use_event(void *data, const struct source_event *event)
{
	struct field_visitor visitor = { .number = use_text, .word = use_text };

	(void) data;
	assert(event->time >= latest);
	latest = event->time;
	used += strlen(source_text(event, ROLE_THREAD_NAME)) + source_number(event, ROLE_SIZE, 0);
	event->visit_fields(&(struct event){ .fields = event->fields }, &visitor);
	return true;
}

static void use_stack(void *data, uint64_t id, enum stack_end end, const uint64_t *frames,
		      unsigned count)
{
	(void) data;
	assert(count <= STACK_MAX_DEPTH && end <= STACK_UNSURE);
	used += hash_buffer(frames, count * sizeof(*frames), id);
}

static struct channel_layout *make_packed_channel(void)
{
	struct channel_layout *channel = channel_layout_create(&(member_list){ 0 });
	struct member bytes = { "bytes", MEMBER_BYTES };

	channel_layout_set_origin(channel, NULL, NULL, NULL, 0);
	channel_layout_add_event(channel, 0, PACKED_PROVIDER ":calls",
				 &(member_list){ .items = &bytes, .count = 1 });
	return channel;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct channel_layout *channel;
	struct source_listener listener = { use_channel, use_event, NULL, NULL, use_stack };
	struct trace_health health = { 0 };
	struct unpacker unpacker;
	struct source_listener unpacking = unpacker_init(&unpacker, &listener, &health);
	struct source_event event = { .channel = channel = channel ?: make_packed_channel() };

	latest = 0;
	event.layout = channel->events.items;
	assert(unpacking.channel(unpacking.data, channel));
	for (size_t at = 0; at < size && data[at] < size - at; at += 1 + data[at]) {
		union source_word bytes[] = { { .number = data[at] }, { .data = data + at + 1 } };

		event.words = bytes;
		event.time += NANOSECONDS_BETWEEN_EVENTS;
		unpacking.event(unpacking.data, &event);
	}
	unpacker_finish(&unpacker);
	trace_health_deinit(&health);
	return 0;
}
