/* SPDX-License-Identifier: MIT */
/*
 * A wait that never returns lasts until its process dies, or until the recording ends. A killed
 * process cannot record when it died, and a deadlocked one records nothing more. So the packer
 * watches each process whose waits are recorded, and writes those times itself.
 */
#ifndef TOOL_RECORD_PACKER_LIFE_WATCH_H
#define TOOL_RECORD_PACKER_LIFE_WATCH_H

#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"
#include "tool/record/packer/batch_writer.h"

struct watched_life {
	struct packed_thread main_thread;
	bool has_ended; /* and has recorded its own end */
};

/* A zeroed struct is empty. */
struct life_watch {
	VECTOR(struct watched_life) lives;
	struct hash_map by_number; /* index + 1 */
	uint64_t last_look;	   /* in nanoseconds */
};

void life_watch_deinit(struct life_watch *watch);

/* Call it for each event that is packed. */
void life_watch_add(struct life_watch *watch, const struct packed_thread *thread,
		    const struct pool_event *event);

/* Call it between two runs. With is_draining, it also records that a process is still alive. */
void life_watch_look(struct life_watch *watch, struct batch_writer *writer, uint64_t now,
		     bool is_draining);

#endif
