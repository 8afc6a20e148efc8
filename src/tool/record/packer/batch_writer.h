/* SPDX-License-Identifier: MIT */
/*
 * Collects records in columns, and writes a packed event whenever the columns are full. Records
 * come in runs: each run has records of one thread, in order. Times are in the records' unit.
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
	/* The caller keeps these three up to date. */
	uint64_t earliest;     /* no later record is earlier, unless it was already being written */
	uint64_t latest;       /* a record that claims a later time is given this one */
	uint64_t lost_records; /* not yet reported in a packed event */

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

/* Defines a stack. A reader gets the definition before any record of the same packed event. */
void batch_writer_add_stack(struct batch_writer *writer, uint32_t process,
			    const struct pool_stack *stack);

/* Writes what has been collected. With flags, it writes a packed event even if that is empty. */
void batch_writer_flush(struct batch_writer *writer, unsigned flags);

/* The next packed event begins a part, and its time is after every record so far. */
void batch_writer_begin_part(struct batch_writer *writer);

#endif
