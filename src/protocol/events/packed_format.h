/* SPDX-License-Identifier: MIT */
/* What the packer and the reader both know of a packed event. doc/trace-format.md describes it. */
#ifndef PROTOCOL_EVENTS_PACKED_FORMAT_H
#define PROTOCOL_EVENTS_PACKED_FORMAT_H

#include <stdint.h>

#include "common/base/compiler.h"
#include "protocol/events/heap_call.h"

/* Each column is compressed by itself, so a reader can leave out those that it does not need. */
enum packed_column {
	COLUMN_RUNS,
	COLUMN_EVENTS,
	COLUMN_STACKS,
	/* The rest hold the heap's calls. */
	COLUMN_SHAPES,
	COLUMN_DISTANCES,
	COLUMN_NEW_BLOCKS,
	COLUMN_STEPS,
	COLUMN_TIMES,
	COLUMN_COUNT
};

/* The bits of a packed event's flags. */
enum {
	PACKED_BEGINS_PART = 1,
	PACKED_PRECEDES_PAUSE = 2,
	PACKED_IS_LAST = 4,
};

enum {
	PACKED_LARGEST_CONTENT = 256 << 10, /* all the columns of one event, before compression */
	PACKED_LONGEST_NUMBER = 10,
	PACKED_NAME_SIZE = 16,
	PACKED_TIME_SHIFT = 3,	 /* from nanoseconds to the unit of time */
	PACKED_COARSE_SHIFT = 6, /* from that unit to the coarse one */
	PACKED_ALIGNMENT_SHIFT = 4,
};

/* A call's first byte in COLUMN_SHAPES: an enum heap_event, and these. */
enum {
	SHAPE_KIND_MASK = 0x0f,
	SHAPE_IS_COARSE = 0x10,
	SHAPE_HAS_STACK = 0x20,
};

/* Most addresses have occurred shortly before. COLUMN_DISTANCES says how long ago, or these. */
enum {
	DISTANCE_NEW_ALIGNED,
	DISTANCE_NEW_UNALIGNED,
	DISTANCE_OF_PREVIOUS,
	RECENT_BLOCKS = 1 << 12, /* how far back a distance can reach */
};

/* COLUMN_STEPS has two bits for each call: how far its coarse time has moved, or STEP_IS_LONG. */
enum {
	STEP_BITS = 2,
	STEPS_PER_BYTE = 4,
	STEP_IS_LONG = 3, /* COLUMN_TIMES has the step */
};

/* The thread whose records make a run. */
struct packed_thread {
	uint64_t pid_namespace;
	uint32_t process; /* stacks are numbered within it */
	int32_t pid, tid;
	char name[PACKED_NAME_SIZE + 1];
};

/* The checksum covers the other fields through its seed. */
static inline uint64_t packed_checksum_seed(uint64_t time, uint64_t sequence, uint64_t flags)
{
	return time ^ (sequence << 8 | flags);
}

static inline uint64_t zigzag(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t unzigzag(uint64_t number)
{
	return number >> 1 ^ -(number & 1);
}

#endif
