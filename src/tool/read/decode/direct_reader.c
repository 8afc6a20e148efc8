/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/direct_streams.h"

#include <sys/param.h>

/* A batch should outlast the waking of the other thread, and yet stay in the processor's caches. */
enum {
	SMALLEST_WINDOW = 2 << 10,
	LARGEST_WINDOW = 512 << 10,
	ROOM_FOR_WINDOWS = 4 << 20,
	/* A smaller batch is decoded sooner than another thread is woken. */
	EVENTS_WORTH_A_THREAD = 256,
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

void planned_trace_find_parts(struct planned_trace *trace, struct trace_health *health)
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

const struct stream_part *planned_trace_end_of_stream(const struct planned_trace *trace,
						      const struct stream_part *first)
{
	const struct stream_part *end = first;

	while (end < trace->parts.items + trace->parts.count && end->channel == first->channel &&
	       end->stream == first->stream)
		end++;
	return end;
}

void direct_reader_add_stream(struct direct_reader *reader, const struct planned_trace *trace,
			      const struct stream_part *first)
{
	struct direct_stream *stream = &reader->streams[reader->stream_count++];
	const struct stream_part *end = planned_trace_end_of_stream(trace, first);

	stream->event = (struct source_event){ .channel = first->channel->layout,
					       .visit_fields = payload_walk,
					       .fields = &stream->payload };
	stream->payload.channel = first->channel;
	stream->first_part = first;
	stream->has_ended = true;
	stream->supply.job.run = fill_next;
	stream->supply.cursor =
		(struct stream_cursor){ .plan = &trace->plan,
					.part = first,
					.parts_end = end,
					.overlap_cycles = trace->group->overlap_cycles };
	for (; first < end; first++)
		reader->bytes_in_all += first->file->scan.file_size;
}

static void add_streams(struct direct_reader *reader, const struct planned_trace *trace)
{
	const struct source_listener *listener = reader->listener;

	for (size_t i = 0; i < trace->parts.count;) {
		const struct stream_part *first = &trace->parts.items[i];
		uint32_t *answer =
			hash_map_slot(&reader->wanted_channels, (uintptr_t) first->channel);

		if (!*answer)
			*answer = listener->channel(listener->data, first->channel->layout)
					  ? CHANNEL_IS_WANTED
					  : CHANNEL_IS_DECLINED;
		if (*answer == CHANNEL_IS_WANTED)
			direct_reader_add_stream(reader, trace, first);
		i += planned_trace_end_of_stream(trace, first) - first;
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
	/*
	 * A packet's last batch may be small in a busy stream too. The files of a followed stream
	 * are replaced between two readings, when no other thread may be using them.
	 */
	if (batch->count && batch->count + used.count >= EVENTS_WORTH_A_THREAD &&
	    !reader->is_following)
		read_ahead_order(&reader->ahead, &stream->supply.job);
	reader->health->lost_events += batch->notes.lost_events;
	reader->health->lost_packets += batch->notes.lost_packets;
	reader->health->damaged_files += batch->notes.damaged_files;
	reader->bytes_passed += batch->notes.bytes_passed;
	if (reader->listener->progress && reader->bytes_passed < reader->bytes_in_all)
		reader->listener->progress((double) reader->bytes_passed / reader->bytes_in_all);
	stream->has_ended = !batch->count;
	if (stream->has_ended) {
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

void direct_reader_wake_streams(struct direct_reader *reader)
{
	for (size_t i = 0; i < reader->stream_count; i++) {
		struct direct_stream *stream = &reader->streams[i];

		stream->supply.cursor.window_size = reader->window_size;
		if (stream->has_ended && take_batch(reader, stream))
			time_queue_add(&reader->queue, by_next_time(stream));
	}
}

static void open_streams(struct direct_reader *reader)
{
	for (size_t i = 0; i < reader->trace_count; i++) {
		planned_trace_find_parts(&reader->traces[i], reader->health);
		/* A file that is still empty may become a stream while the trace is followed. */
		vector_for_each(directory, &reader->traces[i].group->directories)
			reader->stream_capacity += (*directory)->files.count;
	}
	reader->streams = xcalloc(reader->stream_capacity + 1, sizeof(*reader->streams));
	for (size_t i = 0; i < reader->trace_count; i++)
		add_streams(reader, &reader->traces[i]);
	reader->window_size =
		MIN(MAX(ROOM_FOR_WINDOWS / (reader->stream_count + 1), SMALLEST_WINDOW),
		    LARGEST_WINDOW);
	direct_reader_wake_streams(reader);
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

static ALWAYS_INLINE void merge_by_time(struct direct_reader *reader, int64_t until)
{
	const struct source_listener listener = *reader->listener;

	while (reader->queue.count && reader->queue.items[0].time <= until) {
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

void direct_reader_close(struct direct_reader *reader)
{
	read_ahead_deinit(&reader->ahead);
	for (size_t i = 0; i < reader->stream_count; i++)
		close_stream(&reader->streams[i]);
	for (size_t i = 0; i < reader->trace_count; i++) {
		decoding_plan_deinit(&reader->traces[i].plan);
		vector_deinit(&reader->traces[i].parts);
	}
	vector_deinit(&reader->queue);
	hash_map_deinit(&reader->wanted_channels);
	free(reader->streams);
	free(reader->traces);
	free(reader);
}

struct direct_reader *direct_reader_open(const trace_groups *groups,
					 const struct source_listener *listener,
					 struct trace_health *health, bool is_following)
{
	struct direct_reader *reader = xcalloc(1, sizeof(*reader));

	*reader = (struct direct_reader){
		.listener = listener,
		.health = health,
		.traces = xcalloc(groups->count + 1, sizeof(*reader->traces)),
		.is_following = is_following,
	};
	read_ahead_init(&reader->ahead);
	if (!make_plans(reader, groups)) {
		direct_reader_close(reader);
		return NULL;
	}
	open_streams(reader);
	return reader;
}

void direct_reader_read_until(struct direct_reader *reader, int64_t time)
{
	merge_by_time(reader, time);
}

bool direct_reader_run(const trace_groups *groups, const struct source_listener *listener,
		       struct trace_health *health)
{
	struct direct_reader *reader = direct_reader_open(groups, listener, health, false);

	if (!reader)
		return false;
	merge_by_time(reader, INT64_MAX);
	direct_reader_close(reader);
	return true;
}
