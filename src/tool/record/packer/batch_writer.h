/* SPDX-License-Identifier: MIT */
/*
 * Gathers records in columns, and writes them as a packed event whenever those are full. Records
 * come in runs, each of one thread and in that thread's order. Times are in the records' unit.
 */
#ifndef TOOL_RECORD_PACKER_BATCH_WRITER_H
#define TOOL_RECORD_PACKER_BATCH_WRITER_H

#include "tool/record/packer/call_encoder.h"

/* The fields of the tracepoint. */
struct packed_event {
	uint64_t time, sequence, checksum;
	uint8_t flags;
	const uint8_t *bytes;
	size_t size;
};

struct packed_sink {
	void (*write)(void *data, const struct packed_event *packed);
	void *data;
};

struct batch_writer {
	/* The caller keeps these up. */
	uint64_t earliest; /* no record that is yet to come is earlier, unless it was under way */
	uint64_t latest;   /* a record that claims a later time is given this one */
	uint64_t lost_records; /* that no packed event has told of yet */

	uint64_t bytes_written, program_events;
	uint64_t latest_written; /* the time of the latest record so far */
	bool is_open;		 /* the columns hold something */

	struct packed_sink sink;
	struct packed_event packed; /* the one that is being gathered */
	size_t capacity;	    /* of all columns together */
	uint8_t *starts[COLUMN_COUNT], *ends[COLUMN_COUNT];
	uint8_t *compressed;
	struct ZSTD_CCtx_s *compressor;

	struct packed_thread thread;
	uint64_t run_time, previous_run_time, event_time;
	uint64_t run_calls, run_events, calls_before_event;

	struct call_encoder calls;
	uint32_t last_stack_number;
	unsigned last_frame_count;
	uint64_t last_frames[STACK_MAX_DEPTH]; /* outermost first */
};

void batch_writer_init(struct batch_writer *writer, size_t largest_event, struct packed_sink sink);
void batch_writer_deinit(struct batch_writer *writer);

/* The time is that of the run's first record. */
void batch_writer_begin_run(struct batch_writer *writer, const struct packed_thread *thread,
			    uint64_t time);

/* Adds the valid calls at the start of the span. Returns false if there is none. */
bool batch_writer_add_calls(struct batch_writer *writer, struct record_span *span);
void batch_writer_add_event(struct batch_writer *writer, const struct pool_event *event,
			    uint64_t time);

/* A definition belongs to no run. A reader has it before any record of the same packed event. */
void batch_writer_add_stack(struct batch_writer *writer, uint32_t process,
			    const struct pool_stack *stack);

/* Writes what has been gathered. With flags, it writes a packed event even if that is nothing. */
void batch_writer_flush(struct batch_writer *writer, unsigned flags);

/* The next packed event begins a part, and its time is after every record so far. */
void batch_writer_begin_part(struct batch_writer *writer);

#endif
