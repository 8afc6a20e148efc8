/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/direct_reader.h"

#include "tool/read/decode/payload_walk.h"
#include "tool/read/decode/read_ahead.h"
#include "tool/read/decode/stream_cursor.h"
#include "tool/read/decode/time_queue.h"

/* A batch should outlast the waking of the other thread, and yet stay in the processor's caches. */
enum {
	SMALLEST_WINDOW = 2 << 10,
	LARGEST_WINDOW = 512 << 10,
	ROOM_FOR_WINDOWS = 4 << 20,
	/* A smaller batch is decoded sooner than another thread is woken. */
	EVENTS_WORTH_A_THREAD = 256,
};

struct planned_trace {
	const struct trace_group *group;
	struct decoding_plan plan;
	VECTOR(struct stream_part) parts; /* by channel, stream and time */
};

/* Fills a stream's next batch. */
struct batch_supply {
	struct ahead_job job;
	struct stream_cursor cursor;
	struct event_batch next;
};

struct direct_stream {
	struct source_event event;
	struct decoded_payload payload;
	const union source_word *next, *end; /* in the batch */
	struct event_batch batch;
	struct batch_supply supply;
};

struct direct_reader {
	const struct source_listener *listener;
	struct trace_health *health;
	struct planned_trace *traces;
	size_t trace_count;
	struct direct_stream *streams;
	size_t stream_count;
	uint64_t bytes_passed, bytes_in_all;
	time_queue queue;
	struct read_ahead ahead;
};

static int compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static int compare_parts(const void *left, const void *right)
{
	const struct stream_part *a = left, *b = right;

	return compare_numbers(a->channel->class->id, b->channel->class->id)
		       ?: compare_numbers(a->stream, b->stream)
				  ?: compare_numbers(a->begin_cycles, b->begin_cycles)
					     ?: strverscmp(a->file->path, b->file->path);
}

static void find_parts(struct planned_trace *trace, struct trace_health *health)
{
	vector_for_each(directory, &trace->group->directories) {
		vector_for_each(file, &(*directory)->files) {
			struct stream_part part;

			if (!file->scan.file_size)
				continue;
			if (!stream_part_identify(&part, &trace->plan, file)) {
				health->damaged_files++;
				continue;
			}
			/* With no number in the packets, each file is a stream of its own. */
			if (!(trace->plan.header_meanings >> MEANS_STREAM & 1))
				part.stream = trace->parts.count;
			vector_push(&trace->parts, part);
		}
	}
	if (trace->parts.count)
		qsort(trace->parts.items, trace->parts.count, sizeof(*trace->parts.items),
		      compare_parts);
}

static void fill_next(struct ahead_job *job)
{
	struct batch_supply *supply = (struct batch_supply *) job;

	stream_cursor_fill(&supply->cursor, &supply->next);
}

static void add_streams(struct direct_reader *reader, const struct planned_trace *trace)
{
	const struct stream_part *parts = trace->parts.items;
	bool is_wanted = false;

	for (size_t first = 0, end; first < trace->parts.count; first = end) {
		const struct channel_plan *channel = parts[first].channel;
		struct direct_stream *stream = &reader->streams[reader->stream_count];
		uint64_t size = 0;

		if (!first || channel != parts[first - 1].channel)
			is_wanted =
				reader->listener->channel(reader->listener->data, channel->layout);
		for (end = first; end < trace->parts.count && parts[end].channel == channel &&
				  parts[end].stream == parts[first].stream;
		     end++)
			size += parts[end].file->scan.file_size;
		if (!is_wanted)
			continue;
		stream->event = (struct source_event){ .channel = channel->layout,
						       .visit_fields = payload_walk,
						       .fields = &stream->payload };
		stream->payload.channel = channel;
		stream->supply.job.run = fill_next;
		stream->supply.cursor =
			(struct stream_cursor){ .plan = &trace->plan,
						.part = parts + first,
						.parts_end = parts + end,
						.overlap_cycles = trace->group->overlap_cycles };
		reader->stream_count++;
		reader->bytes_in_all += size;
	}
}

static void close_stream(struct direct_stream *stream)
{
	event_batch_deinit(&stream->batch);
	event_batch_deinit(&stream->supply.next);
}

/* Returns false at the stream's end. */
static NOINLINE bool take_batch(struct direct_reader *reader, struct direct_stream *stream)
{
	const struct event_batch *batch = &stream->batch;
	const struct event_batch used = *batch;

	read_ahead_await(&reader->ahead, &stream->supply.job);
	stream->batch = stream->supply.next;
	stream->supply.next = used;
	/* A packet's last batch may be small in a busy stream too. */
	if (batch->count && batch->count + used.count >= EVENTS_WORTH_A_THREAD)
		read_ahead_order(&reader->ahead, &stream->supply.job);
	reader->health->lost_events += batch->notes.lost_events;
	reader->health->lost_packets += batch->notes.lost_packets;
	reader->health->damaged_files += batch->notes.damaged_files;
	reader->bytes_passed += batch->notes.bytes_passed;
	if (reader->listener->progress && reader->bytes_passed < reader->bytes_in_all)
		reader->listener->progress((double) reader->bytes_passed / reader->bytes_in_all);
	if (!batch->count) {
		close_stream(stream);
		return false;
	}
	stream->payload.bytes = batch->bytes;
	stream->payload.cpu = batch->cpu;
	stream->next = batch->words;
	stream->end = batch->words + batch->count * stream->payload.channel->event_words;
	return true;
}

static struct queued_stream by_next_time(struct direct_stream *stream)
{
	return (struct queued_stream){ ((const struct decoded_event *) stream->next)->time,
				       stream };
}

static void open_streams(struct direct_reader *reader)
{
	size_t part_count = 1, window;

	for (size_t i = 0; i < reader->trace_count; i++) {
		find_parts(&reader->traces[i], reader->health);
		part_count += reader->traces[i].parts.count;
	}
	reader->streams = xcalloc(part_count, sizeof(*reader->streams));
	for (size_t i = 0; i < reader->trace_count; i++)
		add_streams(reader, &reader->traces[i]);
	window = ROOM_FOR_WINDOWS / (reader->stream_count + 1);
	window = window < SMALLEST_WINDOW ? SMALLEST_WINDOW : window;
	for (size_t i = 0; i < reader->stream_count; i++) {
		struct direct_stream *stream = &reader->streams[i];

		stream->supply.cursor.window_size =
			window < LARGEST_WINDOW ? window : LARGEST_WINDOW;
		if (take_batch(reader, stream))
			time_queue_add(&reader->queue, by_next_time(stream));
	}
}

static ALWAYS_INLINE const struct source_event *take_event(struct direct_stream *stream)
{
	const struct channel_plan *channel = stream->payload.channel;
	const union source_word *words = stream->next;
	const union source_word *upcoming = words + BATCH_OVERRUN / 2 * channel->event_words;
	const struct decoded_event *decoded = (const struct decoded_event *) words;
	struct source_event *event = &stream->event;

	/* Another processor wrote them. */
	__builtin_prefetch(words + BATCH_OVERRUN * channel->event_words);
	__builtin_prefetch(words + BATCH_OVERRUN * channel->event_words + 8);
	stream->next += channel->event_words;
	stream->payload.event = decoded;
	event->layout = &event->channel->events.items[decoded->event_index];
	event->time = decoded->time;
	event->precedes_overlap = decoded->precedes_overlap;
	event->words = words + SLOT_OF_ROLES;
	event->stacks = (const struct stack_value *) (words + channel->stack_slot);
	/* An address is the first of a payload's roles. */
	event->upcoming_address = upcoming[SLOT_OF_ROLES + event->channel->payload_place].number;
	event->upcoming_id = upcoming[channel->stack_slot + 1].number;
	return event;
}

static void merge_by_time(struct direct_reader *reader)
{
	const struct source_listener listener = *reader->listener;

	while (reader->queue.count) {
		struct direct_stream *stream = reader->queue.items[0].stream;

		if (!listener.event(listener.data, take_event(stream)))
			return;
		if (likely(stream->next != stream->end) || take_batch(reader, stream))
			time_queue_replace_first(&reader->queue, by_next_time(stream));
		else
			time_queue_remove_first(&reader->queue);
	}
}

static bool make_plans(struct direct_reader *reader, const trace_groups *groups)
{
	vector_for_each(group, groups) {
		struct planned_trace *trace = &reader->traces[reader->trace_count];

		if (group->class->verdict)
			return false;
		trace->group = group;
		decoding_plan_init(&trace->plan, group->class);
		reader->trace_count++;
		if (group->class->verdict)
			return false;
	}
	return true;
}

bool direct_reader_run(const trace_groups *groups, const struct source_listener *listener,
		       struct trace_health *health)
{
	struct direct_reader reader = {
		.listener = listener,
		.health = health,
		.traces = xcalloc(groups->count + 1, sizeof(*reader.traces)),
	};
	bool is_accepted = make_plans(&reader, groups);

	if (is_accepted) {
		read_ahead_init(&reader.ahead);
		open_streams(&reader);
		merge_by_time(&reader);
		read_ahead_deinit(&reader.ahead);
	}
	for (size_t i = 0; i < reader.stream_count; i++)
		close_stream(&reader.streams[i]);
	for (size_t i = 0; i < reader.trace_count; i++) {
		decoding_plan_deinit(&reader.traces[i].plan);
		vector_deinit(&reader.traces[i].parts);
	}
	vector_deinit(&reader.queue);
	free(reader.streams);
	free(reader.traces);
	return is_accepted;
}
