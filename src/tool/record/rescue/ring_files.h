/*
 * A session's ring buffers, as the files under its --shm-path. Each begins with a description of
 * its own layout, which LTTng keeps stable for lttng-crash. A file that we do not understand is
 * left alone.
 */
#ifndef TOOL_RECORD_RESCUE_RING_FILES_H
#define TOOL_RECORD_RESCUE_RING_FILES_H

#include <stdbool.h>
#include <stdint.h>

#include "tool/util/hash_map.h"

struct ring_usage {
	unsigned count;	  /* none exists before a program has registered */
	uint64_t written; /* bytes, from the start */
	uint64_t consumed;
	bool has_stacks; /* whether the channel of stacks has had an event */
};

struct ring_usage ring_files_measure(const char *folder);

/* All zeroes at first. */
struct ring_delivery {
	uint64_t bytes;
	struct hash_map counted; /* how many of each ring's sub-buffers, by its path */
};

/*
 * The size of all packets that the consumer has taken. Call it often: one whose sub-buffer is in
 * use again counts as full. Not for a snapshot.
 */
uint64_t ring_files_delivered(const char *folder, struct ring_delivery *delivery);

/*
 * A thread that dies in the middle of an event leaves a gap, and LTTng then silently withholds
 * that whole sub-buffer and all after it. This winds each such ring back to its last whole event,
 * and returns the bytes of whole events beyond it, which are lost. No writer may be left.
 */
uint64_t ring_files_mend(const char *folder, bool is_snapshot);

struct ring_stalls {
	bool skips;
	unsigned count;	    /* of rings in which later sub-buffers wait behind an unfinished one */
	uint64_t signature; /* of those that the consumer has come to; 0 if there are none */
	uint64_t skipped;   /* bytes */
};

/*
 * If it skips, it gives up each unfinished sub-buffer that the consumer has come to, so that the
 * later ones get through. Whoever was writing in it must be dead. Not for a snapshot.
 */
struct ring_stalls ring_files_find_stalls(const char *folder, bool skips);

/* The bytes that a stopped and drained session has still not given up. */
uint64_t ring_files_withheld(const char *folder);

#endif
