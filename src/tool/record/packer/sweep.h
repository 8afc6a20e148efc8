/* SPDX-License-Identifier: MIT */
/* Takes the records out of the pool's slabs, by the protocol of event_pool.h, and packs them. */
#ifndef TOOL_RECORD_PACKER_SWEEP_H
#define TOOL_RECORD_PACKER_SWEEP_H

#include "protocol/control/packer_protocol.h"
#include "protocol/control/shared_file.h"
#include "tool/record/packer/life_watch.h"
#include "tool/record/packer/parts.h"

/* The words of a slab that one sweep packs. */
struct found_slab {
	struct packed_thread thread;
	uint64_t time, sequence; /* the time is that of the first record */
	uint32_t pool, index, generation, from, to;
	bool is_taken; /* otherwise its thread is still writing to it */
};

struct swept_pool {
	struct shared_file *file;
	uint64_t lost_records;	/* the pool's count at the last sweep */
	uint32_t *words_packed; /* by slab; not 0 only if its thread was still writing to it */
};

/* For code that writes records of its own about the recorded processes. */
struct sweep_listener {
	/* Told of each run before it is packed, with a NULL event, and then of the run's events. */
	void (*add)(void *data, const struct packed_thread *thread, const struct pool_event *event);
	/* Called between two runs, at the end of each sweep. The time is in nanoseconds. */
	void (*end_sweep)(void *data, struct batch_writer *writer, uint64_t start);
	void *data;
};

struct sweeper {
	uint64_t rest;	   /* how many nanoseconds should pass before the next sweep */
	size_t slab_count; /* of each pool */
	struct batch_writer writer;

	VECTOR(struct swept_pool) pools;
	struct parts *parts; /* NULL unless the trace is rotated or is a snapshot */
	struct life_watch lives;
	const struct sweep_listener *listener; /* or NULL */
	uint32_t number;
	uint64_t last_start, open_since; /* in nanoseconds */
	VECTOR(struct found_slab) found;
	uint64_t copy[SLAB_WORDS + RECORD_LONGEST_CALL];
};

void sweeper_init(struct sweeper *sweeper, struct shared_file *file, size_t slab_count,
		  const struct packer_order *start, struct packed_sink sink);
void sweeper_deinit(struct sweeper *sweeper);

void sweeper_add_pool(struct sweeper *sweeper, struct shared_file *file);

void sweeper_sweep(struct sweeper *sweeper);

/* Sweeps, and writes everything. The last packed event gets the flag. */
void sweeper_drain(struct sweeper *sweeper, unsigned flag);

void sweeper_begin_part(struct sweeper *sweeper);

#endif
