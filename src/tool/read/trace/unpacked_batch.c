/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/unpacked_batch.h"

#include <string.h>
#include <sys/param.h>
#include <zstd.h>

#include "tool/base/util/memory.h"
#include "tool/read/trace/call_decoder.h"

enum {
	SHORTEST_EVENT = 4 /* in bytes */
};

struct batch_decoding {
	struct unpacked_batch *batch;
	struct cursor runs, events;
	struct call_decoder *calls;
	bool has_calls;
	size_t most_records;
	uint64_t run_time;
};

void unpacked_batch_deinit(struct unpacked_batch *batch)
{
	vector_deinit(&batch->runs);
	vector_deinit(&batch->records);
	for (int column = 0; column < COLUMN_COUNT; column++)
		free(batch->columns[column].bytes);
}

void unpacked_batch_free_decompressor(struct ZSTD_DCtx_s *decompressor)
{
	ZSTD_freeDCtx(decompressor);
}

void unpacked_batch_reset(struct unpacked_batch *batch, size_t most_records)
{
	batch->runs.count = batch->records.count = 0;
	if (batch->records.capacity >= most_records + RECORDS_AHEAD)
		return;
	free(batch->records.items);
	/* The next batch may be a little larger. Pages that are never used cost nothing. */
	batch->records.capacity = most_records + most_records / 4 + RECORDS_AHEAD;
	batch->records.items = xcalloc(batch->records.capacity, sizeof(*batch->records.items));
}

void byte_buffer_resize(struct byte_buffer *buffer, size_t size)
{
	if (buffer->capacity < size + COLUMN_PADDING) {
		buffer->capacity = size + size / 4 + COLUMN_PADDING;
		buffer->bytes = xreallocarray(buffer->bytes, buffer->capacity, 1);
	}
	buffer->size = size;
	memset(buffer->bytes + size, 0, COLUMN_PADDING);
}

static bool decompress(struct byte_buffer *column, ZSTD_DCtx *decompressor, struct cursor frame,
		       size_t *room)
{
	unsigned long long size =
		cursor_left(&frame) ? ZSTD_getFrameContentSize(frame.next, cursor_left(&frame)) : 0;

	/* zstd's two codes for a failure are larger than any size. */
	if (frame.failed || size > *room)
		return false;
	*room -= size;
	byte_buffer_resize(column, size);
	return !size || ZSTD_decompressDCtx(decompressor, column->bytes, size, frame.next,
					    cursor_left(&frame)) == size;
}

static struct cursor over_column(const struct unpacked_batch *batch, enum packed_column column)
{
	return cursor_over(batch->columns[column].bytes, batch->columns[column].size);
}

/* Copies bytes that follow their count, and returns that. */
static size_t take_bytes(struct cursor *cursor, void *place, size_t most)
{
	struct cursor bytes = cursor_take(cursor, cursor_uleb(cursor));

	if (cursor_left(&bytes) > most) {
		cursor_fail(cursor);
		return 0;
	}
	memcpy(place, bytes.next, cursor_left(&bytes));
	return cursor_left(&bytes);
}

static size_t take_words(struct cursor *cursor, uint64_t *words, size_t most)
{
	uint64_t count = cursor_uleb(cursor);

	if (count > most) {
		cursor_fail(cursor);
		return 0;
	}
	for (size_t i = 0; i < count; i++)
		words[i] = (i ? words[i - 1] : 0) + unzigzag(cursor_uleb(cursor));
	return count;
}

static void take_fields(struct cursor *cursor, enum recorded_type type, struct event_storage *ret)
{
	struct recorded_event *event = &ret->event;
	uint64_t *number = event->numbers;

	*event = (struct recorded_event){ .type = type, .text = ret->text, .array = ret->array };
	*ret->text = '\0';
	for (const struct recorded_field *field = recorded_descriptions[type].fields; field->name;
	     field++) {
		if (field->type == RECORDED_TEXT)
			ret->text[take_bytes(cursor, ret->text, RECORDED_LONGEST_TEXT)] = '\0';
		else if (field->type == RECORDED_BYTES)
			event->array_size = take_bytes(cursor, ret->array, sizeof(ret->array));
		else if (field->type == RECORDED_WORDS)
			event->array_size = take_words(cursor, ret->array, ARRAY_SIZE(ret->array)) *
					    sizeof(*ret->array);
		else if (field->type == RECORDED_SIGNED)
			*number++ = unzigzag(cursor_uleb(cursor));
		else
			*number++ = cursor_uleb(cursor);
	}
}

void unpacked_batch_read_event(const struct unpacked_batch *batch,
			       const struct unpacked_record *record, struct event_storage *ret)
{
	struct cursor events = over_column(batch, COLUMN_EVENTS);

	cursor_take(&events, record->block);
	take_fields(&events, record->kind - FIRST_EVENT_KIND, ret);
}

/* The time of the run's latest record so far. */
static int64_t latest_time(const struct unpacked_batch *batch, const struct unpacked_run *run)
{
	return batch->records.count > run->first
		       ? batch->records.items[batch->records.count - 1].time
		       : 0;
}

static bool take_calls(struct batch_decoding *decoding, const struct unpacked_run *run,
		       uint64_t count)
{
	struct unpacked_batch *batch = decoding->batch;

	if (!decoding->has_calls || !count)
		return true;
	if (count > decoding->most_records - batch->records.count ||
	    !call_decoder_take(decoding->calls, batch->records.items + batch->records.count, count,
			       latest_time(batch, run)))
		return false;
	batch->records.count += count;
	return true;
}

/* Takes the calls before the event too, and subtracts them from those that the run has left. */
static bool take_event(struct batch_decoding *decoding, const struct unpacked_run *run,
		       uint64_t *time, uint64_t *calls_left)
{
	struct unpacked_batch *batch = decoding->batch;
	struct cursor *events = &decoding->events;
	const uint64_t type = cursor_uleb(events), calls = cursor_uleb(events);
	struct unpacked_record record = { .kind = FIRST_EVENT_KIND + type };
	struct event_storage skipped;

	if (type >= RECORDED_TYPE_COUNT || calls > *calls_left ||
	    !take_calls(decoding, run, calls) || batch->records.count == decoding->most_records)
		return false;
	*calls_left -= calls;
	*time += cursor_uleb(events);
	record.time = MAX(latest_time(batch, run),
			  (int64_t) (*time << PACKED_TIME_SHIFT & UNPACKED_TIME_MASK));
	if (recorded_descriptions[type].has_stack)
		record.stack = cursor_uleb(events);
	record.block = events->next - batch->columns[COLUMN_EVENTS].bytes;
	take_fields(events, type, &skipped);
	batch->records.items[batch->records.count++] = record;
	return !events->failed;
}

static bool take_run(struct batch_decoding *decoding)
{
	struct unpacked_batch *batch = decoding->batch;
	struct unpacked_run run = { .first = batch->records.count };
	struct cursor *runs = &decoding->runs;
	uint64_t calls, events, event_time;

	run.thread.process = cursor_uleb(runs);
	run.thread.pid_namespace = cursor_uleb(runs);
	run.thread.pid = (int32_t) cursor_uleb(runs);
	run.thread.tid = (int32_t) cursor_uleb(runs);
	take_bytes(runs, run.thread.name, PACKED_NAME_SIZE);
	decoding->run_time += unzigzag(cursor_uleb(runs));
	decoding->calls->time = event_time = decoding->run_time;
	calls = cursor_uleb(runs);
	for (events = cursor_uleb(runs); events; events--) {
		if (!take_event(decoding, &run, &event_time, &calls))
			return false;
	}
	if (runs->failed || !take_calls(decoding, &run, calls))
		return false;
	run.end = batch->records.count;
	if (run.end > run.first)
		vector_push(&batch->runs, run);
	return true;
}

bool unpacked_batch_decode(struct unpacked_batch *batch, struct ZSTD_DCtx_s **decompressor,
			   struct cursor bytes, unsigned column_count)
{
	struct call_decoder calls;
	struct batch_decoding decoding = { .batch = batch,
					   .calls = &calls,
					   .has_calls = column_count == COLUMN_COUNT };
	size_t room = PACKED_LARGEST_CONTENT;
	bool is_valid = true;

	if (!*decompressor && !(*decompressor = ZSTD_createDCtx()))
		out_of_memory();
	batch->runs.count = 0;
	batch->lost_records = cursor_uleb(&bytes);
	for (unsigned column = 0; column < COLUMN_COUNT; column++) {
		struct cursor frame =
			cursor_take(&bytes, column < column_count ? cursor_uleb(&bytes) : 0);

		if (!decompress(&batch->columns[column], *decompressor, frame, &room))
			return false;
	}
	decoding.runs = over_column(batch, COLUMN_RUNS);
	decoding.events = over_column(batch, COLUMN_EVENTS);
	call_decoder_init(&calls, batch->columns);
	decoding.most_records = MIN(batch->columns[COLUMN_SHAPES].size,
				    batch->columns[COLUMN_STEPS].size * STEPS_PER_BYTE) +
				cursor_left(&decoding.events) / SHORTEST_EVENT;
	unpacked_batch_reset(batch, decoding.most_records);
	while (is_valid && cursor_left(&decoding.runs))
		is_valid = take_run(&decoding);
	if (is_valid && !cursor_left(&decoding.events) && call_decoder_is_at_end(&calls))
		return true;
	batch->runs.count = 0;
	return false;
}

bool unpacked_batch_define_stacks(const struct unpacked_batch *batch,
				  struct stack_receiver receiver)
{
	struct cursor stacks = over_column(batch, COLUMN_STACKS);
	uint64_t frames[STACK_MAX_DEPTH];
	uint32_t number = 0;
	unsigned count = 0;

	while (cursor_left(&stacks)) {
		const uint32_t process = cursor_uleb(&stacks);
		const uint64_t step = cursor_uleb(&stacks), end = cursor_uleb(&stacks);
		const uint64_t dropped = cursor_uleb(&stacks);
		uint64_t added = cursor_uleb(&stacks);

		if (end > STACK_UNSURE || dropped > count ||
		    added > STACK_MAX_DEPTH - (count - dropped))
			return false;
		number += unzigzag(step);
		for (count -= dropped; added; added--, count++)
			frames[count] =
				(count ? frames[count - 1] : 0) + unzigzag(cursor_uleb(&stacks));
		if (stacks.failed)
			return false;
		receiver.define(receiver.data, process, number, end, frames, count);
	}
	return true;
}
