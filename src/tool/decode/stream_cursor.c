#include "tool/decode/stream_cursor.h"

#include <fcntl.h>
#include <unistd.h>

#include "tool/decode/payload_walk.h"
#include "tool/files/trace_files.h"

enum {
	PACKET_HEAD_SIZE = 4096,   /* a packet's header and context lie within it */
	LARGEST_EVENT = 256 << 20, /* doc/trace-format.md states it */
	NANOSECONDS = 1000000000,
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* Makes the window hold the bytes from the offset on, up to the end or as far as the size allows.
 */
static bool fill_window(struct stream_cursor *cursor, uint64_t offset, uint64_t end, size_t size)
{
	size_t skipped = (offset - cursor->packet_start) % (MAX_ALIGNMENT_BITS / 8);
	int file = open(cursor->part->file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	ssize_t count;

	if (file < 0)
		return false;
	cursor->window_start = offset - skipped;
	size = smaller(skipped + size, end - cursor->window_start);
	if (size > cursor->window_capacity) {
		free(cursor->window);
		cursor->window = xcalloc(size + LOAD_OVERRUN, 1);
		cursor->window_capacity = size;
	}
	count = pread(file, cursor->window, size, cursor->window_start);
	close(file);
	cursor->decoding.bytes = cursor->window;
	cursor->decoding.position = skipped;
	cursor->decoding.limit = size;
	return count == (ssize_t) size;
}

/* Returns the packet's channel, or NULL. */
static const struct channel_plan *read_packet_head(struct stream_cursor *cursor)
{
	const struct decoding_plan *plan = cursor->plan;
	struct decoding *decoding = &cursor->decoding;
	uint32_t number;

	if (!fill_window(cursor, cursor->packet_start, cursor->part->file->scan.file_size,
			 PACKET_HEAD_SIZE) ||
	    decoding_run(decoding, plan->packet_header) ||
	    decoding_meaning(decoding, MEANS_MAGIC) != STREAM_MAGIC)
		return NULL;
	number = hash_map_get(&plan->trace->streams_by_id,
			      decoding_meaning(decoding, MEANS_STREAM_CLASS));
	if (!number || decoding_run(decoding, plan->channels[number - 1].packet_context))
		return NULL;
	return &plan->channels[number - 1];
}

bool stream_part_identify(struct stream_part *ret, const struct decoding_plan *plan,
			  const struct stream_file *file)
{
	struct stream_cursor cursor = { .plan = plan, .part = ret };

	*ret = (struct stream_part){ .file = file };
	cursor.decoding.slots = xcalloc(plan->slot_count, sizeof(*cursor.decoding.slots));
	ret->channel = read_packet_head(&cursor);
	ret->stream = decoding_meaning(&cursor.decoding, MEANS_STREAM);
	ret->begin_cycles = cursor.decoding.clock;
	stream_cursor_deinit(&cursor);
	return ret->channel;
}

/* As libbabeltrace2 rounds it, so that both readers give the same times. */
static bool to_nanoseconds(uint64_t cycles, uint64_t frequency, int64_t *ret)
{
	double scaled;

	if (likely(frequency == NANOSECONDS)) {
		*ret = cycles;
		return *ret >= 0;
	}
	scaled = 1e9 * (double) cycles / (double) frequency;
	*ret = scaled < 0x1p63 ? (int64_t) scaled : -1;
	return *ret >= 0;
}

static bool find_origin(const struct clock_class *clock, int64_t *ret)
{
	int64_t seconds, rest;

	return !__builtin_add_overflow(clock->offset_seconds,
				       clock->offset_cycles / clock->frequency, &seconds) &&
	       to_nanoseconds(clock->offset_cycles % clock->frequency, clock->frequency, &rest) &&
	       !__builtin_mul_overflow(seconds, NANOSECONDS, ret) &&
	       !__builtin_add_overflow(*ret, rest, ret);
}

void stream_cursor_init(struct stream_cursor *cursor, const struct decoding_plan *plan,
			const struct stream_part *parts, size_t count,
			struct reading_state *reading)
{
	const struct channel_plan *channel = parts->channel;
	struct decoding *decoding = &cursor->decoding;

	*cursor = (struct stream_cursor){ .plan = plan,
					  .reading = reading,
					  .frequency = channel->class->clock->frequency,
					  .part = parts,
					  .parts_end = parts + count };
	decoding->channel = channel;
	decoding->slots = xcalloc(plan->slot_count, sizeof(*decoding->slots));
	decoding->stacks = xcalloc(channel->layout->stacks.count + 1, sizeof(*decoding->stacks));
	cursor->event = (struct source_event){ .channel = channel->layout,
					       .stacks = decoding->stacks,
					       .visit_fields = payload_walk,
					       .fields = decoding,
					       .values = decoding->slots };
	if (!find_origin(channel->class->clock, &cursor->clock_origin))
		cursor->clock_origin = INT64_MAX;
}

void stream_cursor_deinit(struct stream_cursor *cursor)
{
	for (int role = 0; role < ROLE_LIMIT; role++)
		free(cursor->decoding.rooms[role]);
	free(cursor->decoding.slots);
	free(cursor->decoding.stacks);
	free(cursor->window);
	*cursor = (struct stream_cursor){ 0 };
}

static void note_damage(struct stream_cursor *cursor)
{
	cursor->reading->health->damaged_files += !cursor->is_part_damaged;
	cursor->is_part_damaged = true;
}

static void leave_packet(struct stream_cursor *cursor)
{
	cursor->content_end = cursor->window_start = 0;
	cursor->decoding.position = cursor->decoding.limit = 0;
}

/* Later snapshots hold again what is still in the buffers. */
static bool was_read_before(const struct stream_cursor *cursor)
{
	return cursor->decoding.channel->meanings >> MEANS_SEQUENCE & 1 &&
	       cursor->last_filled_part && cursor->last_filled_part != cursor->part &&
	       decoding_meaning(&cursor->decoding, MEANS_SEQUENCE) <= cursor->last_filled_sequence;
}

/* Both counters run from the stream's creation. Before the first packet that we have, any loss is
 * one. */
static void count_losses(struct stream_cursor *cursor)
{
	uint64_t sequence = decoding_meaning(&cursor->decoding, MEANS_SEQUENCE);
	uint64_t discarded = decoding_meaning(&cursor->decoding, MEANS_DISCARDED);
	struct trace_health *health = cursor->reading->health;

	if (discarded > cursor->discarded)
		health->lost_events += cursor->has_begun ? discarded - cursor->discarded : 1;
	if (cursor->has_begun && sequence > cursor->sequence)
		health->lost_packets += sequence - cursor->sequence - 1;
	cursor->has_begun = true;
	cursor->sequence = sequence;
	cursor->discarded = discarded;
}

/* Returns false if nothing more can be made of the file. */
static bool enter_packet(struct stream_cursor *cursor)
{
	struct decoding *decoding = &cursor->decoding;
	uint64_t left = cursor->part->file->scan.file_size - cursor->packet_end, content, size;

	cursor->packet_start = cursor->packet_end;
	if (read_packet_head(cursor) != decoding->channel)
		return false;
	content = decoding_meaning(decoding, MEANS_CONTENT_BITS) / 8;
	size = decoding_meaning(decoding, MEANS_PACKET_BITS) / 8;
	if (content < decoding->position || size < content)
		return false;
	if (size > left)
		note_damage(cursor);
	cursor->packet_end += smaller(size, left);
	cursor->content_end = cursor->packet_start + smaller(content, left);
	decoding->limit = smaller(decoding->limit, content);
	if (was_read_before(cursor)) {
		leave_packet(cursor);
		return true;
	}
	count_losses(cursor);
	if (content > decoding->position) {
		cursor->last_filled_part = cursor->part;
		cursor->last_filled_sequence = cursor->sequence;
	}
	return true;
}

static void report_progress(const struct stream_cursor *cursor)
{
	struct reading_state *reading = cursor->reading;

	reading->bytes_done += cursor->packet_end - cursor->packet_start;
	if (reading->progress && reading->bytes_done < reading->bytes_in_all)
		reading->progress((double) reading->bytes_done / reading->bytes_in_all);
}

static bool next_packet(struct stream_cursor *cursor)
{
	for (; cursor->part < cursor->parts_end; cursor->part++) {
		if (cursor->packet_end < cursor->part->file->scan.file_size) {
			if (enter_packet(cursor)) {
				report_progress(cursor);
				return true;
			}
			note_damage(cursor);
		}
		cursor->packet_end = 0;
		cursor->is_part_damaged = false;
	}
	return false;
}

/* After an attempt that gave no event. A corrupt event takes the rest of its packet with it. */
static NOINLINE bool move_on(struct stream_cursor *cursor, enum decoding_result result)
{
	const struct decoding *decoding = &cursor->decoding;
	uint64_t offset = cursor->window_start + decoding->position;
	size_t tried = decoding->limit - decoding->position;
	size_t size = cursor->reading->window_size;

	if (result == DECODING_NEEDS_MORE && offset >= cursor->content_end)
		return next_packet(cursor);
	if (result == DECODING_NEEDS_MORE && offset + tried < cursor->content_end &&
	    tried < LARGEST_EVENT &&
	    fill_window(cursor, offset, cursor->content_end,
			2 * tried > size ? smaller(2 * tried, LARGEST_EVENT) : size))
		return true;
	note_damage(cursor);
	return next_packet(cursor);
}

bool stream_cursor_next(struct stream_cursor *cursor)
{
	struct decoding *decoding = &cursor->decoding;
	struct source_event *event = &cursor->event;

	for (;;) {
		size_t start = decoding->position;
		enum decoding_result result =
			start < decoding->limit ? decoding_run(decoding, decoding->channel->event)
						: DECODING_NEEDS_MORE;

		if (likely(result == DECODED && decoding->position > start &&
			   to_nanoseconds(decoding->clock, cursor->frequency, &event->time) &&
			   !__builtin_add_overflow(event->time, cursor->clock_origin,
						   &event->time)))
			break;
		if (!move_on(cursor, result))
			return false;
	}
	event->layout = &event->channel->events.items[decoding->event_index];
	event->precedes_overlap = decoding->clock < cursor->overlap_cycles;
	return true;
}
