/* SPDX-License-Identifier: MIT */
/*
 * The constants of the packed format, which the packer and the trace reader share. A packed event
 * is one LTTng event that holds many records, split into compressed columns. The section "Packed
 * events" of doc/trace-format.md describes the format.
 */
#ifndef PROTOCOL_EVENTS_PACKED_FORMAT_H
#define PROTOCOL_EVENTS_PACKED_FORMAT_H

#include <stdint.h>

#include "common/base/compiler.h"
#include "protocol/events/heap_call.h"

/* Each column is compressed separately, so a reader can skip the columns that it does not need. */
enum packed_column {
	COLUMN_RUNS,
	COLUMN_EVENTS,
	COLUMN_STACKS,
	/* The remaining columns hold the allocator calls. */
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
	PACKED_TIME_SHIFT = 3,	 /* converts nanoseconds to the format's unit of time */
	PACKED_COARSE_SHIFT = 6, /* converts that unit to the coarse unit */
	PACKED_ALIGNMENT_SHIFT = 4,
};

/* The first byte of a call in COLUMN_SHAPES is an enum heap_event, combined with these flags. */
enum {
	SHAPE_KIND_MASK = 0x0f,
	SHAPE_IS_COARSE = 0x10,
	SHAPE_HAS_STACK = 0x20,
};

/*
 * Most block addresses have occurred shortly before, so COLUMN_DISTANCES stores how many addresses
 * ago. The values below DISTANCE_OF_PREVIOUS mean that the address is new.
 */
enum {
	DISTANCE_NEW_ALIGNED,
	DISTANCE_NEW_UNALIGNED,
	DISTANCE_OF_PREVIOUS,
	RECENT_BLOCKS = 1 << 12, /* how far back a distance can reach */
};

/* COLUMN_STEPS has two bits for each call: the time since the previous call, or STEP_IS_LONG. */
enum {
	STEP_BITS = 2,
	STEPS_PER_BYTE = 4,
	STEP_IS_LONG = 3, /* the step is in COLUMN_TIMES */
};

/* The thread of a run. A run is a series of records from one thread. */
struct packed_thread {
	uint64_t pid_namespace;
	uint32_t process; /* stack numbers are unique within this process */
	int32_t pid, tid;
	char name[PACKED_NAME_SIZE + 1];
};

/* The checksum is computed over the event's bytes. Its seed makes it cover the other fields too. */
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
