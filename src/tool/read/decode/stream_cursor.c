/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/stream_cursor.h"

#include <fcntl.h>
#include <unistd.h>

#include "tool/read/files/trace_files.h"

enum {
	PACKET_HEAD_SIZE = 1024,   /* a packet's header and context lie within it */
	LARGEST_EVENT = 256 << 20, /* doc/trace-format.md states it */
	SMALL_EVENT = 16,	   /* a batch has room for a window of these */
	NANOSECONDS = 1000000000,
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static void free_copies(struct event_batch *batch)
{
	vector_for_each(copy, &batch->copies)
		free(*copy);
	batch->copies.count = 0;
}

void event_batch_deinit(struct event_batch *batch)
{
	free_copies(batch);
	vector_deinit(&batch->copies);
	free(batch->words);
	free(batch->bytes);
	*batch = (struct event_batch){ 0 };
}

/* What was there is lost. */
static void *make_room(void *block, size_t *capacity, size_t count, size_t size)
{
	if (block && count <= *capacity)
		return block;
	free(block);
	*capacity = count;
	return xcalloc(count, size);
}

/* Reads from the cursor's offset on. The limit is 0 if the file has not got those bytes any more.
 */
static struct decoding read_window(const struct stream_cursor *cursor, struct event_batch *batch,
				   size_t size, size_t event_words)
{
	size_t skipped = (cursor->offset - cursor->packet_start) % (MAX_ALIGNMENT_BITS / 8);
	int file = open(cursor->part->file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool is_read;

	size += skipped;
	free_copies(batch);
	batch->bytes = make_room(batch->bytes, &batch->byte_capacity, size + LOAD_OVERRUN, 1);
	batch->words = make_room(batch->words, &batch->word_capacity,
				 event_words + cursor->plan->slot_count, sizeof(*batch->words));
	is_read = file >= 0 &&
		  pread(file, batch->bytes, size, cursor->offset - skipped) == (ssize_t) size;
	if (file >= 0)
		close(file);
	return (struct decoding){ .bytes = batch->bytes,
				  .position = skipped,
				  .limit = is_read ? size : 0,
				  .clock = cursor->clock,
				  .slots = batch->words,
				  .copies = &batch->copies };
}

/* The result has no channel if no packet starts there. */
static struct decoding read_packet_head(const struct stream_cursor *cursor,
					struct event_batch *batch)
{
	const struct decoding_plan *plan = cursor->plan;
	uint64_t left = cursor->part->file->scan.file_size - cursor->offset;
	struct decoding head = read_window(cursor, batch, smaller(left, PACKET_HEAD_SIZE), 0);
	uint32_t number;

	memset(head.slots + SLOT_OF_MEANINGS, 0, MEANING_LIMIT * sizeof(*head.slots));
	if (decoding_run(&head, plan->packet_header) ||
	    decoding_meaning(&head, MEANS_MAGIC) != STREAM_MAGIC)
		return head;
	number = hash_map_get(&plan->trace->streams_by_id,
			      decoding_meaning(&head, MEANS_STREAM_CLASS));
	if (number && !decoding_run(&head, plan->channels[number - 1].packet_context))
		head.channel = &plan->channels[number - 1];
	return head;
}

bool stream_part_identify(struct stream_part *ret, const struct decoding_plan *plan,
			  const struct stream_file *file)
{
	struct stream_part part = { .file = file };
	struct stream_cursor cursor = { .plan = plan, .part = &part };
	struct event_batch batch = { 0 };
	struct decoding head = read_packet_head(&cursor, &batch);

	*ret = (struct stream_part){ file, head.channel, decoding_meaning(&head, MEANS_STREAM),
				     head.clock };
	event_batch_deinit(&batch);
	return ret->channel;
}

static void note_damage(struct stream_cursor *cursor, struct event_batch *batch)
{
	batch->notes.damaged_files += !cursor->is_part_damaged;
	cursor->is_part_damaged = true;
}

/* Later snapshots hold again what is still in the buffers. */
static bool was_read_before(const struct stream_cursor *cursor, const struct decoding *head)
{
	return head->channel->meanings >> MEANS_SEQUENCE & 1 && cursor->last_filled_part &&
	       cursor->last_filled_part != cursor->part &&
	       decoding_meaning(head, MEANS_SEQUENCE) <= cursor->last_filled_sequence;
}

/* Both run from the stream's creation, so a loss up to our first packet counts as one event. */
static void count_losses(struct stream_cursor *cursor, const struct decoding *head,
			 struct batch_notes *notes)
{
	uint64_t sequence = decoding_meaning(head, MEANS_SEQUENCE);
	uint64_t discarded = decoding_meaning(head, MEANS_DISCARDED);

	if (discarded > cursor->discarded)
		notes->lost_events += cursor->has_begun ? discarded - cursor->discarded : 1;
	if (cursor->has_begun && sequence > cursor->sequence)
		notes->lost_packets += sequence - cursor->sequence - 1;
	cursor->has_begun = true;
	cursor->sequence = sequence;
	/* Packets can be finished out of order, each with the count as it then is. Or it has
	 * wrapped. */
	if (discarded > cursor->discarded || cursor->discarded - discarded > INT32_MAX)
		cursor->discarded = discarded;
}

/* Returns false if nothing more can be made of the file. */
static bool enter_packet(struct stream_cursor *cursor, struct event_batch *batch)
{
	uint64_t left = cursor->part->file->scan.file_size - cursor->packet_end, content, size;
	struct decoding head;

	cursor->packet_start = cursor->offset = cursor->content_end = cursor->packet_end;
	head = read_packet_head(cursor, batch);
	content = decoding_meaning(&head, MEANS_CONTENT_BITS) / 8;
	size = decoding_meaning(&head, MEANS_PACKET_BITS) / 8;
	if (head.channel != cursor->part->channel || content < head.position || size < content)
		return false;
	if (size > left)
		note_damage(cursor, batch);
	cursor->packet_end += smaller(size, left);
	batch->notes.bytes_passed += smaller(size, left);
	if (was_read_before(cursor, &head))
		return true;
	cursor->offset += head.position;
	cursor->content_end += smaller(content, left);
	cursor->clock = head.clock;
	cursor->cpu = decoding_meaning(&head, MEANS_CPU);
	count_losses(cursor, &head, &batch->notes);
	if (content > head.position) {
		cursor->last_filled_part = cursor->part;
		cursor->last_filled_sequence = cursor->sequence;
	}
	return true;
}

static bool next_packet(struct stream_cursor *cursor, struct event_batch *batch)
{
	for (;; cursor->part++) {
		if (cursor->packet_end < cursor->part->file->scan.file_size) {
			if (enter_packet(cursor, batch))
				return true;
			note_damage(cursor, batch);
		}
		/* The cursor stays in the last file, which may still grow. */
		if (cursor->part + 1 == cursor->parts_end)
			return false;
		cursor->packet_end = 0;
		cursor->is_part_damaged = false;
	}
}

/* As libbabeltrace2 rounds it, so that both readers give the same times. Negative if too large. */
static int64_t to_nanoseconds(uint64_t cycles, uint64_t frequency)
{
	double scaled;

	if (likely(frequency == NANOSECONDS))
		return cycles;
	scaled = 1e9 * (double) cycles / (double) frequency;
	return scaled < 0x1p63 ? (int64_t) scaled : -1;
}

static bool find_origin(const struct clock_class *clock, int64_t *ret)
{
	int64_t seconds,
		rest = to_nanoseconds(clock->offset_cycles % clock->frequency, clock->frequency);

	return !__builtin_add_overflow(clock->offset_seconds,
				       clock->offset_cycles / clock->frequency, &seconds) &&
	       !__builtin_mul_overflow(seconds, NANOSECONDS, ret) &&
	       !__builtin_add_overflow(*ret, rest, ret);
}

/* Returns false, and ends the batch there, at a time that cannot be told in nanoseconds. */
static bool convert_times(const struct stream_cursor *cursor, struct event_batch *batch)
{
	const struct channel_plan *channel = cursor->part->channel;
	const uint64_t frequency = channel->class->clock->frequency,
		       overlap = cursor->overlap_cycles;
	const size_t count = batch->count, step = channel->event_words;
	union source_word *words = batch->words;
	const bool has_packed = channel->layout->kinds >> EVENT_PACKED & 1;
	size_t done = 0;
	int64_t origin;

	for (bool has_origin = find_origin(channel->class->clock, &origin);
	     has_origin && done < count; done++, words += step) {
		struct decoded_event *event = (struct decoded_event *) words;
		int64_t time = to_nanoseconds(event->time, frequency);

		if (time < 0 || __builtin_add_overflow(time, origin, &time))
			break;
		if (event->time < overlap)
			event->precedes_overlap = true;
		if (unlikely(has_packed)) {
			struct source_event source = {
				.layout = &channel->layout->events.items[event->event_index],
				.words = words + SLOT_OF_ROLES
			};

			if (source.layout->kind == EVENT_PACKED)
				time = source_packed_time(&source, time, event->time);
		}
		event->time = time;
	}
	batch->count = done;
	return done == count;
}

/* Returns false at a corrupt event. */
static bool decode_window(struct stream_cursor *cursor, struct event_batch *batch)
{
	const struct channel_plan *channel = cursor->part->channel;
	const uint64_t left = cursor->content_end - cursor->offset;
	const size_t most = smaller(cursor->window_size, left) / SMALL_EVENT + 1;

	for (size_t size = smaller(cursor->window_size, left);;
	     size = smaller(smaller(2 * size, LARGEST_EVENT), left)) {
		struct decoding decoding = read_window(
			cursor, batch, size, (most + BATCH_OVERRUN) * channel->event_words);
		size_t start = decoding.position;
		enum decoding_result result;

		decoding.channel = channel;
		batch->count = most;
		batch->cpu = cursor->cpu;
		result = decoding_run_events(&decoding, &batch->count);
		cursor->offset += decoding.position - start;
		cursor->clock = decoding.clock;
		if (batch->count)
			return convert_times(cursor, batch);
		if (result == DECODING_FAILED || !decoding.limit || size == left ||
		    size == LARGEST_EVENT)
			return false;
	}
}

void stream_cursor_fill(struct stream_cursor *cursor, struct event_batch *batch)
{
	batch->count = 0;
	batch->notes = (struct batch_notes){ 0 };
	while (!batch->count) {
		if (cursor->offset == cursor->content_end) {
			if (!next_packet(cursor, batch))
				return;
		} else if (!decode_window(cursor, batch)) {
			/* The next packet can still be found. */
			note_damage(cursor, batch);
			cursor->offset = cursor->content_end;
		}
	}
}
