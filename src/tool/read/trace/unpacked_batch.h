/* SPDX-License-Identifier: MIT */
/* The decoded records of one packed event. The decoder treats the bytes as untrusted input. */
#ifndef TOOL_READ_TRACE_UNPACKED_BATCH_H
#define TOOL_READ_TRACE_UNPACKED_BATCH_H

#include "common/base/cursor.h"
#include "common/format/stack_text.h"
#include "protocol/events/packed_format.h"
#include "protocol/events/recorded_events.h"
#include "tool/base/util/vector.h"

/* Times are masked to about 35 years, so that no sum of them overflows. */
#define UNPACKED_TIME_MASK ((UINT64_C(1) << 60) - 1)

enum {
	/* A record's kind is an enum heap_event, or this plus an enum recorded_type. */
	FIRST_EVENT_KIND = HEAP_EVENT_COUNT,
	RECORD_KIND_COUNT = FIRST_EVENT_KIND + RECORDED_TYPE_COUNT,
	/* This many records past the end of a batch may be read, for prefetching. */
	RECORDS_AHEAD = 12,
};

struct unpacked_record {
	int64_t time;	/* in nanoseconds of the monotonic clock */
	uint64_t block; /* for an event: where its fields begin in the batch's events */
	uint64_t size, extra;
	uint32_t stack;
	int16_t error;
	uint8_t kind;
};

/* One or more consecutive records of one thread, in order of time. */
struct unpacked_run {
	struct packed_thread thread;
	size_t first, end;
};

struct byte_buffer {
	uint8_t *bytes;
	size_t size, capacity;
};

/* The buffer gets the padding of zeroes that call_decoder.h requires. */
void byte_buffer_resize(struct byte_buffer *buffer, size_t size);

/* A zeroed batch is empty. A batch can be refilled, and then reuses its memory. */
struct unpacked_batch {
	uint64_t lost_records; /* since the previous packed event that reported a loss */
	VECTOR(struct unpacked_run) runs;
	VECTOR(struct unpacked_record) records;
	struct byte_buffer columns[COLUMN_COUNT];
};

/* Receives the definition of a stack. The frames are outermost first. */
struct stack_receiver {
	void (*define)(void *data, uint32_t process, uint32_t number, enum stack_end end,
		       const uint64_t *frames, unsigned count);
	void *data;
};

/* An event's text and array, and the event that points to them. */
struct event_storage {
	struct recorded_event event;
	char text[RECORDED_LONGEST_TEXT + 1];
	uint64_t array[RECORDED_LARGEST_ARRAY / sizeof(uint64_t)];
};

struct ZSTD_DCtx_s;

void unpacked_batch_deinit(struct unpacked_batch *batch);

/* Empties the batch, and makes room for most_records records. */
void unpacked_batch_reset(struct unpacked_batch *batch, size_t most_records);

/*
 * Decodes the first column_count columns. A smaller count leaves out the calls, and a still smaller
 * one the stacks. If the bytes are not valid, it returns false, and the batch has no runs.
 */
bool unpacked_batch_decode(struct unpacked_batch *batch, struct ZSTD_DCtx_s **decompressor,
			   struct cursor bytes, unsigned column_count);
void unpacked_batch_free_decompressor(struct ZSTD_DCtx_s *decompressor);

/* Returns false if a definition is not valid. */
bool unpacked_batch_define_stacks(const struct unpacked_batch *batch,
				  struct stack_receiver receiver);

void unpacked_batch_read_event(const struct unpacked_batch *batch,
			       const struct unpacked_record *record, struct event_storage *ret);

#endif
