#include "tool/decode/direct_reader.h"

#include "tool/decode/stream_cursor.h"
#include "tool/decode/time_queue.h"

/* A window should stay in the processor's cache from its reading to its decoding. */
enum {
	SMALLEST_WINDOW = 4 << 10,
	LARGEST_WINDOW = 64 << 10,
	ROOM_FOR_WINDOWS = 16 << 20,
};

struct planned_trace {
	const struct trace_group *group;
	struct decoding_plan plan;
	VECTOR(struct stream_part) parts; /* by channel, stream and time */
};

struct direct_reader {
	const struct source_listener *listener;
	struct reading_state reading;
	struct planned_trace *traces;
	size_t trace_count;
	struct stream_cursor *cursors;
	size_t cursor_count;
	time_queue queue;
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
	vector_for_each(folder, &trace->group->folders) {
		vector_for_each(file, &(*folder)->files) {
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

static void add_cursors(struct direct_reader *reader, const struct planned_trace *trace)
{
	const struct stream_part *parts = trace->parts.items;
	bool is_wanted = false;

	for (size_t first = 0, end; first < trace->parts.count; first = end) {
		struct stream_cursor *cursor = &reader->cursors[reader->cursor_count];
		uint64_t size = 0;

		if (!first || parts[first].channel != parts[first - 1].channel)
			is_wanted = reader->listener->channel(reader->listener->data,
							      parts[first].channel->layout);
		for (end = first;
		     end < trace->parts.count && parts[end].channel == parts[first].channel &&
		     parts[end].stream == parts[first].stream;
		     end++)
			size += parts[end].file->scan.file_size;
		if (!is_wanted)
			continue;
		stream_cursor_init(cursor, &trace->plan, parts + first, end - first,
				   &reader->reading);
		cursor->overlap_cycles = trace->group->overlap_cycles;
		reader->cursor_count++;
		reader->reading.bytes_in_all += size;
	}
}

static void open_cursors(struct direct_reader *reader)
{
	size_t part_count = 1, window;

	for (size_t i = 0; i < reader->trace_count; i++) {
		find_parts(&reader->traces[i], reader->reading.health);
		part_count += reader->traces[i].parts.count;
	}
	reader->cursors = xcalloc(part_count, sizeof(*reader->cursors));
	for (size_t i = 0; i < reader->trace_count; i++)
		add_cursors(reader, &reader->traces[i]);
	window = ROOM_FOR_WINDOWS / (reader->cursor_count + 1);
	window = window < SMALLEST_WINDOW ? SMALLEST_WINDOW : window;
	reader->reading.window_size = window < LARGEST_WINDOW ? window : LARGEST_WINDOW;
	for (size_t i = 0; i < reader->cursor_count; i++) {
		struct stream_cursor *cursor = &reader->cursors[i];

		if (stream_cursor_next(cursor))
			time_queue_add(&reader->queue,
				       (struct queued_stream){ cursor->event.time, cursor });
		else
			stream_cursor_deinit(cursor);
	}
}

static void merge_by_time(time_queue *queue, const struct source_listener *listener)
{
	while (queue->count) {
		struct stream_cursor *cursor = queue->items[0].stream;

		if (!listener->event(listener->data, &cursor->event))
			return;
		if (likely(stream_cursor_next(cursor))) {
			time_queue_replace_first(
				queue, (struct queued_stream){ cursor->event.time, cursor });
		} else {
			stream_cursor_deinit(cursor);
			time_queue_remove_first(queue);
		}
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
		.reading = { .health = health, .progress = listener->progress },
		.traces = xcalloc(groups->count + 1, sizeof(*reader.traces)),
	};
	bool is_accepted = make_plans(&reader, groups);

	if (is_accepted) {
		open_cursors(&reader);
		merge_by_time(&reader.queue, listener);
	}
	for (size_t i = 0; i < reader.cursor_count; i++)
		stream_cursor_deinit(&reader.cursors[i]);
	for (size_t i = 0; i < reader.trace_count; i++) {
		decoding_plan_deinit(&reader.traces[i].plan);
		vector_deinit(&reader.traces[i].parts);
	}
	vector_deinit(&reader.queue);
	free(reader.cursors);
	free(reader.traces);
	return is_accepted;
}
