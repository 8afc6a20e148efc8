/* SPDX-License-Identifier: MIT */
/*
 * Merges the runs of decoded batches by time, and passes their records on as ordinary events. A run
 * is a series of records from one thread.
 */
#ifndef TOOL_READ_TRACE_RUN_MERGE_H
#define TOOL_READ_TRACE_RUN_MERGE_H

#include "tool/read/trace/packed_layouts.h"

/* What the batches of one packer share. */
struct packed_origin {
	const struct source_listener *listener;
	struct packed_layouts layouts;
	uint64_t salt; /* keeps this packer's stack ids apart from those of other traces */
	/*
	 * The frames of each stack. They are kept only for a sampled trace, where the event for a
	 * live sample includes its stack.
	 */
	VECTOR(struct spelled_stack *) stacks;
	struct hash_map stacks_by_id; /* index + 1 */
};

void packed_origin_deinit(struct packed_origin *origin);

/* Returns a receiver that passes the definitions of stacks on to the listener. */
struct stack_receiver packed_origin_receiver(struct packed_origin *origin);

struct held_batch {
	struct unpacked_batch batch;
	struct packed_origin *origin;
	/* The time of the packed event. A record with an earlier time is given this time. */
	int64_t time;
	int64_t clock_offset; /* add this to a record's time to get the trace's time */
	size_t runs_left;
};

struct queued_run {
	int64_t time;	/* of its next record */
	uint64_t order; /* breaks ties */
	const struct unpacked_record *next, *end;
	const struct packed_thread *thread;
	uint64_t stack_base; /* a stack's id is this plus its number */
	struct held_batch *held;
};

/* The owner sets listener, and zeroes the other members. */
struct run_merge {
	const struct source_listener *listener;
	bool is_stopped; /* by the listener */
	int64_t time;	 /* of the latest event; no later one is given an earlier time */
	size_t records_held;
	VECTOR(struct queued_run) queue; /* a binary heap */
	VECTOR(struct held_batch *) spare;
};

void run_merge_deinit(struct run_merge *merge);

/* Returns an empty batch. Fill it, and give it back through run_merge_add. */
struct held_batch *run_merge_take_spare(struct run_merge *merge);

/* Queues the batch's runs. Their values of "order" count up from first_order. */
void run_merge_add(struct run_merge *merge, struct held_batch *held, uint64_t first_order);

void run_merge_pass_on_before(struct run_merge *merge, int64_t time);

#endif
