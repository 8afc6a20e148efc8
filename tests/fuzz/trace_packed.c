/* SPDX-License-Identifier: MIT */
/*
 * The input's first byte chooses one of the forms below. The rest is pieces, each after a byte of
 * its length. They become packed events, which are unpacked and merged.
 */
#include <string.h>
#include <zstd.h>

#include "fuzz.h"
#include "protocol/events/packed_sources.h"
#include "tool/read/trace/unpacker.h"
#include "tool/record/packer/column_numbers.h"
#include "tool/record/packer/sweep.h"

enum input_form {
	FORM_FORMAT2, /* a piece is an event of format 2 */
	FORM_BYTES,   /* a piece is the bytes of an event, and gets a right checksum */
	FORM_COLUMNS, /* a piece is a column, and is compressed too */
	FORM_POOL,    /* a piece is a slab, and what the packer makes of it must be valid */
	FORM_COUNT
};

enum {
	NANOSECONDS_BETWEEN_EVENTS = 1000,
	LONGEST_PIECE = 255,
	SLABS = 4,
};

struct packed_feed {
	struct source_listener unpacking;
	struct source_event event;
	uint64_t sequence;
};

static volatile uint64_t used;
static int64_t latest;

static void use_text(struct field_visitor *visitor, const char *name, const char *text)
{
	(void) visitor;
	used += strlen(name ?: "") + strlen(text);
}

static void use_open(struct field_visitor *visitor, const char *name, bool is_array)
{
	use_text(visitor, name, is_array ? "[" : "{");
}

static void use_close(struct field_visitor *visitor, bool is_array)
{
	use_open(visitor, NULL, is_array);
}

static bool use_channel(void *data, struct channel_layout *channel)
{
	(void) data;
	return channel->events.count;
}

static bool use_event(void *data, const struct source_event *event)
{
	struct field_visitor visitor = { .number = use_text,
					 .text = use_text,
					 .word = use_text,
					 .open = use_open,
					 .close = use_close };

	(void) data;
	assert(event->time >= latest);
	latest = event->time;
	used += strlen(source_text(event, ROLE_THREAD_NAME)) + source_number(event, ROLE_SIZE, 0);
	event->visit_fields(&(struct event){ .fields = event->fields }, FIELDS_OF_PAYLOAD,
			    &visitor);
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
	static const char *const sources[] = { SOURCE_OF_CALLS,	      SOURCE_OF_SAMPLES,
					       SOURCE_OF_MAPPINGS,    SOURCE_OF_CPU,
					       SOURCE_OF_WAITS,	      SOURCE_OF_SCAN,
					       SOURCE_OF_DESCRIPTORS, SOURCE_OF_PAGE_LISTS };
	struct channel_layout *channel = channel_layout_create(&(member_list){ 0 });
	struct member members[] = { { "bytes", MEMBER_BYTES },
				    { "time", MEMBER_INTEGER },
				    { "sequence", MEMBER_INTEGER },
				    { "checksum", MEMBER_INTEGER },
				    { "flags", MEMBER_INTEGER } };

	channel_layout_set_origin(channel, NULL, NULL, NULL, 0);
	channel_layout_add_event(channel, 0, PACKED_FORMAT2_CALLS,
				 &(member_list){ .items = members, .count = 1 });
	channel_layout_add_event(channel, 1, PACKED_RECORDS,
				 &(member_list){ .items = members, .count = ARRAY_SIZE(members) });
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		channel_layout_add_event(channel, 2 + i, sources[i], &(member_list){ 0 });
	return channel;
}

static void feed_bytes(struct packed_feed *feed, const uint8_t *bytes, size_t size)
{
	struct source_event *event = &feed->event;
	const uint8_t *places = event->layout->places;
	union source_word words[2 * ROLE_LIMIT] = { 0 };

	event->time += NANOSECONDS_BETWEEN_EVENTS;
	event->words = words;
	if (source_has(event, ROLE_SEQUENCE)) {
		words[places[ROLE_TIME]].number = event->time;
		words[places[ROLE_SEQUENCE]].number = feed->sequence;
		words[places[ROLE_FLAGS]].number = PACKED_IS_LAST;
		words[places[ROLE_CHECKSUM]].number = hash_buffer(
			bytes, size,
			packed_checksum_seed(event->time, feed->sequence++, PACKED_IS_LAST));
	}
	words[places[ROLE_BYTES]].number = size;
	words[places[ROLE_BYTES] + 1].data = bytes;
	feed->unpacking.event(feed->unpacking.data, event);
	event->words = NULL;
}

static struct cursor next_piece(struct cursor *input)
{
	return cursor_take(input, cursor_u8(input));
}

static void feed_columns(struct packed_feed *feed, struct cursor *input)
{
	uint8_t frame[ZSTD_COMPRESSBOUND(LONGEST_PIECE)];
	uint8_t bytes[COLUMN_COUNT * (sizeof(frame) + PACKED_LONGEST_NUMBER)];
	uint8_t *end = put_number(bytes, 0);

	for (int column = 0; column < COLUMN_COUNT; column++) {
		struct cursor piece = next_piece(input);
		size_t size = cursor_left(&piece);

		size = size ? ZSTD_compress(frame, sizeof(frame), piece.next, size, 1) : 0;
		end = mempcpy(put_number(end, size), frame, size);
	}
	feed_bytes(feed, bytes, end - bytes);
}

static void feed_packed(void *feed, const struct packed_event *packed)
{
	feed_bytes(feed, packed->bytes, packed->size);
}

static void feed_pool(struct packed_feed *feed, struct cursor *input, bool has_parts)
{
	struct shared_file *file = aligned_alloc(4096, shared_file_size(SLABS));
	struct packer_order start = { .largest_event = 16 << 10, .has_parts = has_parts };
	struct sweeper *sweeper = xcalloc(1, sizeof(*sweeper));

	memset(file, 0, shared_file_size(SLABS));
	file->pool.slabs_used = SLABS;
	sweeper_init(sweeper, file, SLABS, &start, (struct packed_sink){ feed_packed, feed });
	for (unsigned i = 0; cursor_left(input); i++) {
		struct pool_slab *slab = &file->slabs[i % SLABS];
		struct cursor piece = next_piece(input);

		/* The bytes after the last whole word say whose slab it is. */
		slab->header.process = cursor_left(&piece) % sizeof(uint64_t);
		slab->header.state =
			slab_state(0, cursor_left(&piece) / sizeof(uint64_t), SLAB_OPEN);
		memcpy(slab->words, piece.next, cursor_left(&piece));
		if (i % SLABS == SLABS - 1) {
			sweeper_sweep(sweeper);
			sweeper_begin_part(sweeper);
		}
	}
	sweeper_drain(sweeper, PACKED_IS_LAST);
	sweeper_deinit(sweeper);
	free(sweeper);
	free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct channel_layout *channel;
	struct source_listener listener = { use_channel, use_event, NULL, NULL, use_stack };
	struct cursor input = cursor_over(data, size);
	const uint8_t choice = cursor_u8(&input);
	const enum input_form form = choice % FORM_COUNT;
	struct trace_health health = { 0 };
	struct unpacker unpacker;
	struct packed_feed feed = { .unpacking = unpacker_init(&unpacker, &listener, &health),
				    .event.channel = channel = channel ?: make_packed_channel() };

	latest = 0;
	feed.event.layout = &channel->events.items[form != FORM_FORMAT2];
	assert(feed.unpacking.channel(feed.unpacking.data, channel));
	if (form == FORM_POOL)
		feed_pool(&feed, &input, choice / FORM_COUNT % 2);
	while (cursor_left(&input)) {
		if (form == FORM_COLUMNS) {
			feed_columns(&feed, &input);
		} else {
			struct cursor piece = next_piece(&input);

			feed_bytes(&feed, piece.next, cursor_left(&piece));
		}
	}
	unpacker_finish(&unpacker);
	assert(form != FORM_POOL || !health.gaps.count);
	trace_health_deinit(&health);
	return 0;
}
