/* SPDX-License-Identifier: MIT */
/*
 * Stands between a reader and its listener, and turns packed events into the ordinary events that
 * they stand for, each in its place in time.
 */
#ifndef TOOL_READ_TRACE_UNPACKER_H
#define TOOL_READ_TRACE_UNPACKER_H

#include "tool/read/decode/read_ahead.h"
#include "tool/read/trace/packed_sequence.h"
#include "tool/read/trace/run_merge.h"

enum {
	BATCHES_AHEAD = 3
};

/* A packed event that is decoded while the records of earlier ones are passed on. */
struct batch_job {
	struct ahead_job job;
	struct packed_channel *channel;
	struct held_batch *held;
	struct byte_buffer packed;
	struct ZSTD_DCtx_s *decompressor;
	bool is_valid;
};

struct unpacker {
	const struct source_listener *listener;
	struct trace_health *health;
	VECTOR(struct packed_channel *) channels;
	struct run_merge merge;
	uint64_t runs_so_far;
	struct read_ahead ahead;
	struct batch_job jobs[BATCHES_AHEAD]; /* a ring */
	uint64_t jobs_begun, jobs_ended;
	bool has_format2_damage;
	/* The number of packers that wrote only gaps, and whose final event has not come yet. */
	int ends_awaited;
	/*
	 * The results of the first reading, if there was one. Both readings meet the packed
	 * channels in the same order.
	 */
	VECTOR(struct searched_channel) searched;
};

/* Returns the listener to give to the reader. */
struct source_listener unpacker_init(struct unpacker *unpacker,
				     const struct source_listener *listener,
				     struct trace_health *health);

/*
 * If the trace lacks its beginning, read it first with this listener, to find where a complete part
 * starts.
 */
struct source_listener unpacker_search(struct unpacker *unpacker);

/*
 * For a trace that is still being written: passes on the held records up to that time. Returns
 * false if a packed event is missing or damaged, which only unpacker_finish would add to the
 * health.
 */
bool unpacker_pass_on_until(struct unpacker *unpacker, int64_t time);

/* Call this after the last event. It passes on the remaining records, and frees everything. */
void unpacker_finish(struct unpacker *unpacker);

#endif
