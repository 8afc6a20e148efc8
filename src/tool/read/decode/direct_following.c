/* SPDX-License-Identifier: MIT */
/* Lets the direct reader continue in a trace whose files have grown, or were moved by a rotation.
 */
#include <string.h>

#include "tool/read/decode/direct_streams.h"

/* Metadata only grows, so an equal length means that the trace's plan still holds. */
static const struct trace_group *find_same_group(const trace_groups *groups,
						 const struct trace_group *old)
{
	vector_for_each(group, groups) {
		if (group->class->uuid && old->class->uuid &&
		    !strcmp(group->class->uuid, old->class->uuid))
			return group->metadata.length == old->metadata.length ? group : NULL;
	}
	return NULL;
}

static struct direct_stream *find_stream(struct direct_reader *reader,
					 const struct stream_part *part)
{
	for (size_t i = 0; i < reader->stream_count; i++) {
		const struct stream_part *first = reader->streams[i].first_part;

		if (first->channel == part->channel && first->stream == part->stream)
			return &reader->streams[i];
	}
	return NULL;
}

/* A rotation changes a file's path, so a file is known by the time of its first packet. */
static bool move_stream(struct direct_stream *stream, const struct stream_part *first,
			const struct stream_part *end)
{
	struct stream_cursor *cursor = &stream->supply.cursor;
	const struct stream_part *old = stream->first_part;
	const ptrdiff_t current = cursor->part - old;

	if (current >= end - first || first[current].file->scan.file_size < cursor->packet_end)
		return false;
	for (ptrdiff_t i = 0; i <= current; i++) {
		if (first[i].begin_cycles != old[i].begin_cycles)
			return false;
	}
	if (cursor->last_filled_part)
		cursor->last_filled_part = first + (cursor->last_filled_part - old);
	cursor->part = first + current;
	cursor->parts_end = end;
	stream->first_part = first;
	return true;
}

/* Adds to the count each stream that was found again or is new. */
static bool extend_streams(struct direct_reader *reader, const struct planned_trace *trace,
			   size_t *count)
{
	for (size_t i = 0; i < trace->parts.count;) {
		const struct stream_part *first = &trace->parts.items[i];
		const struct stream_part *end = planned_trace_end_of_stream(trace, first);
		const uint32_t answer =
			hash_map_get(&reader->wanted_channels, (uintptr_t) first->channel);
		struct direct_stream *stream = find_stream(reader, first);

		i += end - first;
		if (answer == CHANNEL_IS_DECLINED)
			continue;
		/* A listener must hear of every channel before the first event. */
		if (!answer || (stream ? !move_stream(stream, first, end)
				       : reader->stream_count == reader->stream_capacity))
			return false;
		if (!stream)
			direct_reader_add_stream(reader, trace, first);
		++*count;
	}
	return true;
}

bool direct_reader_extend(struct direct_reader *reader, const trace_groups *groups,
			  int64_t read_until)
{
	/* A stream points into the old list of its trace until it has been moved. */
	VECTOR(struct stream_part *) old_lists = { 0 };
	bool continues = groups->count == reader->trace_count;
	size_t stream_count = 0;

	for (size_t i = 0; continues && i < reader->trace_count; i++) {
		struct planned_trace *trace = &reader->traces[i];

		trace->group = find_same_group(groups, trace->group);
		continues = trace->group;
		if (continues) {
			vector_push(&old_lists, trace->parts.items);
			memset(&trace->parts, 0, sizeof(trace->parts));
			planned_trace_find_parts(trace, reader->health);
			continues = extend_streams(reader, trace, &stream_count);
		}
	}
	vector_for_each(list, &old_lists)
		free(*list);
	vector_deinit(&old_lists);
	if (!continues || stream_count != reader->stream_count)
		return false;
	direct_reader_wake_streams(reader);
	return !reader->queue.count || reader->queue.items[0].time > read_until;
}
