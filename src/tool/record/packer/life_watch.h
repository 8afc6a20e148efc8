/* SPDX-License-Identifier: MIT */
/*
 * A wait that never returns lasts until its process dies, or until the recording ends. A process
 * that is killed cannot say when that was, and one that is deadlocked records nothing more. So the
 * packer says it for each process whose waits are recorded.
 */
#ifndef TOOL_RECORD_PACKER_LIFE_WATCH_H
#define TOOL_RECORD_PACKER_LIFE_WATCH_H

#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"
#include "tool/record/packer/batch_writer.h"

struct watched_life {
	struct packed_thread main_thread;
	bool has_ended; /* and has said so itself */
};

/* All zeroes is an empty one. */
struct life_watch {
	VECTOR(struct watched_life) lives;
	struct hash_map by_number; /* index + 1 */
	uint64_t last_look;	   /* in nanoseconds */
};

void life_watch_deinit(struct life_watch *watch);

/* Give it each event that is packed. */
void life_watch_add(struct life_watch *watch, const struct packed_thread *thread,
		    const struct pool_event *event);

/* Call it between two runs. Before a pause or the end, it also tells of a process that lives. */
void life_watch_look(struct life_watch *watch, struct batch_writer *writer, uint64_t now,
		     bool is_draining);

#endif
