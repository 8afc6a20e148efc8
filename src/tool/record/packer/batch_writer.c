/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/batch_writer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <zstd.h>

#include "tool/base/util/hash_map.h"
#include "tool/base/util/memory.h"
#include "tool/record/packer/column_numbers.h"

_Static_assert((int) PACKED_TIME_SHIFT == RECORD_TIME_SHIFT, "times are copied as they are");

enum {
	LONGEST_RUN_HEAD = 7 * PACKED_LONGEST_NUMBER + PACKED_NAME_SIZE,
	/* Room for the count of lost records, and the heads of this run and the last. */
	RESERVED = PACKED_LONGEST_NUMBER + 2 * LONGEST_RUN_HEAD,
	/* The event's other fields, and zstd's overhead for columns that do not compress. */
	EVENT_OVERHEAD = 64 + COLUMN_COUNT * (64 + PACKED_LONGEST_NUMBER),
	COMPRESSION_LEVEL = 1,
};

void batch_writer_init(struct batch_writer *writer, size_t largest_event, struct packed_sink sink)
{
	size_t room = largest_event - EVENT_OVERHEAD;

	*writer = (struct batch_writer){ .sink = sink, .packed.flags = PACKED_BEGINS_PART };
	/* ZSTD_compressBound adds 1/256 of the size. */
	writer->capacity = MIN(room - room / 256, PACKED_LARGEST_CONTENT);
	for (int column = 0; column < COLUMN_COUNT; column++)
		writer->starts[column] = writer->ends[column] = xcalloc(writer->capacity, 1);
	writer->compressed = xcalloc(ZSTD_compressBound(writer->capacity) + EVENT_OVERHEAD, 1);
	writer->compressor = require_allocated(ZSTD_createCCtx());
}

void batch_writer_deinit(struct batch_writer *writer)
{
	for (int column = 0; column < COLUMN_COUNT; column++)
		free(writer->starts[column]);
	free(writer->compressed);
	ZSTD_freeCCtx(writer->compressor);
}

static size_t room_left(const struct batch_writer *writer)
{
	size_t used = RESERVED;

	for (int column = 0; column < COLUMN_COUNT; column++)
		used += writer->ends[column] - writer->starts[column];
	return used < writer->capacity ? writer->capacity - used : 0;
}

static void put(struct batch_writer *writer, enum packed_column column, uint64_t number)
{
	writer->ends[column] = put_number(writer->ends[column], number);
}

static void put_bytes(struct batch_writer *writer, enum packed_column column, const void *bytes,
		      size_t size)
{
	put(writer, column, size);
	if (size)
		writer->ends[column] = mempcpy(writer->ends[column], bytes, size);
}

/* Whatever the thread adds next is in a new run, which begins where this one ended. */
static void end_run(struct batch_writer *writer)
{
	const struct packed_thread *thread = &writer->thread;

	if (!writer->run_calls && !writer->run_events)
		return;
	put(writer, COLUMN_RUNS, thread->process);
	put(writer, COLUMN_RUNS, thread->pid_namespace);
	put(writer, COLUMN_RUNS, (uint32_t) thread->pid);
	put(writer, COLUMN_RUNS, (uint32_t) thread->tid);
	put_bytes(writer, COLUMN_RUNS, thread->name, strnlen(thread->name, PACKED_NAME_SIZE));
	put(writer, COLUMN_RUNS, zigzag(writer->run_time - writer->previous_run_time));
	put(writer, COLUMN_RUNS, writer->run_calls);
	put(writer, COLUMN_RUNS, writer->run_events);
	writer->previous_run_time = writer->run_time;
	writer->run_time = MAX(writer->calls.time, writer->event_time);
	writer->calls.time = writer->event_time = writer->run_time;
	writer->latest_written = MAX(writer->latest_written, writer->run_time);
	writer->run_calls = writer->run_events = writer->calls_before_event = 0;
}

static void open_batch(struct batch_writer *writer)
{
	if (writer->is_open)
		return;
	writer->is_open = true;
	writer->packed.time = MAX(writer->packed.time + 1, writer->earliest << PACKED_TIME_SHIFT);
}

static uint8_t *compress_column(struct batch_writer *writer, enum packed_column column,
				uint8_t *out)
{
	size_t size = writer->ends[column] - writer->starts[column];
	uint8_t *frame = out + PACKED_LONGEST_NUMBER;

	if (size)
		size = ZSTD_compressCCtx(writer->compressor, frame, ZSTD_compressBound(size),
					 writer->starts[column], size, COMPRESSION_LEVEL);
	/* The output has room for the worst case, so only an allocation in zstd can fail. */
	if (ZSTD_isError(size))
		out_of_memory();
	writer->ends[column] = writer->starts[column];
	out = put_number(out, size);
	return (uint8_t *) memmove(out, frame, size) + size;
}

void batch_writer_flush(struct batch_writer *writer, unsigned flags)
{
	struct packed_event *packed = &writer->packed;
	uint8_t *out;

	if (!writer->is_open && !writer->lost_records && !flags)
		return;
	open_batch(writer);
	end_run(writer);
	out = put_number(writer->compressed, writer->lost_records);
	for (int column = 0; column < COLUMN_COUNT; column++)
		out = compress_column(writer, column, out);
	packed->flags |= flags;
	packed->bytes = writer->compressed;
	packed->size = out - writer->compressed;
	packed->checksum =
		hash_buffer(packed->bytes, packed->size,
			    packed_checksum_seed(packed->time, packed->sequence, packed->flags));
	writer->sink.write(writer->sink.data, packed);
	writer->bytes_written += packed->size + offsetof(struct packed_event, size);
	packed->sequence++;
	packed->flags = 0;
	writer->is_open = false;
	writer->lost_records = writer->previous_run_time = 0;
	writer->last_stack_number = writer->last_frame_count = 0;
	memset(&writer->calls, 0, sizeof(writer->calls));
	writer->calls.time = writer->run_time;
}

static void make_room(struct batch_writer *writer, size_t size)
{
	if (room_left(writer) < size)
		batch_writer_flush(writer, 0);
	open_batch(writer);
}

void batch_writer_begin_part(struct batch_writer *writer)
{
	batch_writer_flush(writer, 0);
	writer->packed.flags = PACKED_BEGINS_PART;
	writer->earliest = MAX(writer->earliest, writer->latest_written + 1);
	open_batch(writer);
}

void batch_writer_begin_run(struct batch_writer *writer, const struct packed_thread *thread,
			    uint64_t time)
{
	end_run(writer);
	writer->thread = *thread;
	writer->run_time = writer->calls.time = writer->event_time = MIN(time, writer->latest);
}

bool batch_writer_add_calls(struct batch_writer *writer, struct record_span *span)
{
	size_t count;

	make_room(writer, 16 * LONGEST_ENCODED_CALL);
	count = call_encoder_add(&writer->calls, writer->ends, span,
				 room_left(writer) / LONGEST_ENCODED_CALL, writer->latest);
	writer->run_calls += count;
	writer->program_events += count;
	return count;
}

void batch_writer_add_event(struct batch_writer *writer, const struct pool_event *event,
			    uint64_t time)
{
	const struct recorded_description *description = &recorded_descriptions[event->type];
	const uint64_t *number = event->numbers;

	make_room(writer, (4 + RECORDED_MOST_FIELDS) * PACKED_LONGEST_NUMBER + event->text_size +
				  event->array_size * PACKED_LONGEST_NUMBER / sizeof(uint64_t));
	time = MAX(MIN(time, writer->latest), writer->event_time);
	put(writer, COLUMN_EVENTS, event->type);
	put(writer, COLUMN_EVENTS, writer->run_calls - writer->calls_before_event);
	put(writer, COLUMN_EVENTS, time - writer->event_time);
	if (description->has_stack)
		put(writer, COLUMN_EVENTS, event->stack);
	for (const struct recorded_field *field = description->fields; field->name; field++) {
		if (field->type == RECORDED_TEXT) {
			put_bytes(writer, COLUMN_EVENTS, event->text, event->text_size);
		} else if (field->type == RECORDED_BYTES) {
			put_bytes(writer, COLUMN_EVENTS, event->array, event->array_size);
		} else if (field->type == RECORDED_WORDS) {
			const uint64_t *words = event->array;

			put(writer, COLUMN_EVENTS, event->array_size / sizeof(*words));
			for (size_t i = 0; i < event->array_size / sizeof(*words); i++)
				put(writer, COLUMN_EVENTS,
				    zigzag(words[i] - (i ? words[i - 1] : 0)));
		} else {
			put(writer, COLUMN_EVENTS,
			    field->type == RECORDED_SIGNED ? zigzag(*number) : *number);
			number++;
		}
	}
	writer->event_time = time;
	writer->calls_before_event = writer->run_calls;
	writer->run_events++;
	writer->program_events += description->has_stack && event->type != RECORDED_SAMPLE_LIVE &&
				  (event->type != RECORDED_WAIT_BEGIN || !event->numbers[1]);
}

void batch_writer_add_stack(struct batch_writer *writer, uint32_t process,
			    const struct pool_stack *stack)
{
	const unsigned count = stack->count;
	uint64_t *last = writer->last_frames;
	unsigned shared = 0;

	make_room(writer, (5 + count) * PACKED_LONGEST_NUMBER);
	while (shared < MIN(count, writer->last_frame_count) &&
	       last[shared] == stack->frames[count - 1 - shared])
		shared++;
	put(writer, COLUMN_STACKS, process);
	put(writer, COLUMN_STACKS, zigzag((uint64_t) stack->number - writer->last_stack_number));
	put(writer, COLUMN_STACKS, stack->end);
	put(writer, COLUMN_STACKS, writer->last_frame_count - shared);
	put(writer, COLUMN_STACKS, count - shared);
	for (unsigned i = shared; i < count; i++) {
		last[i] = stack->frames[count - 1 - i];
		put(writer, COLUMN_STACKS, zigzag(last[i] - (i ? last[i - 1] : 0)));
	}
	writer->last_stack_number = stack->number;
	writer->last_frame_count = count;
}
