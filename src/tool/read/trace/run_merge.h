/* SPDX-License-Identifier: MIT */
/* Merges the runs of decoded batches by time, and passes their records on as ordinary events. */
#ifndef TOOL_READ_TRACE_RUN_MERGE_H
#define TOOL_READ_TRACE_RUN_MERGE_H

#include "tool/read/trace/packed_layouts.h"

/* What the batches of one packer share. */
struct packed_origin {
	const struct source_listener *listener;
	struct packed_layouts layouts;
	uint64_t salt; /* keeps the ids of its stacks apart from another recording's */
	/* Only if it has samples, since a live one spells out its stack. */
	VECTOR(struct spelled_stack *) stacks;
	struct hash_map stacks_by_id; /* index + 1 */
};

void packed_origin_deinit(struct packed_origin *origin);

/* It passes definitions on to the listener. */
struct stack_receiver packed_origin_receiver(struct packed_origin *origin);

struct held_batch {
	struct unpacked_batch batch;
	struct packed_origin *origin;
	int64_t time; /* of its packed event; a record that is earlier counts as made then */
	int64_t clock_offset; /* from its records' times to the trace's */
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

/* Set the listener, and zero the rest. */
struct run_merge {
	const struct source_listener *listener;
	bool is_stopped; /* by the listener */
	int64_t time;	 /* of the latest event; no later one is given an earlier time */
	size_t records_held;
	VECTOR(struct queued_run) queue; /* a binary heap */
	VECTOR(struct held_batch *) spare;
};

void run_merge_deinit(struct run_merge *merge);

/* A batch to fill. Give it back through run_merge_add. */
struct held_batch *run_merge_take_spare(struct run_merge *merge);

/* Its runs are ordered from first_order on. */
void run_merge_add(struct run_merge *merge, struct held_batch *held, uint64_t first_order);

void run_merge_pass_on_before(struct run_merge *merge, int64_t time);

#endif
