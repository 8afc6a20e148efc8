/*
 * The memory in which threads pack their calls for record --compact. It is a file that the packer
 * maps too, which sweeps it many times a second and hands each chunk to LTTng as one event. So
 * nothing is lost when a process is killed, and nothing waits for a thread that sleeps.
 */
#ifndef COMMON_RECORDING_CHUNK_POOL_H
#define COMMON_RECORDING_CHUNK_POOL_H

#include <stddef.h>

#include "common/format/packed_calls.h"

/* Follows the path of the recording's state. */
#define CHUNK_POOL_SUFFIX ".chunks"

enum {
	CHUNK_BYTES = 16 << 10,
	MAX_CHUNKS = 1 << 16,
	/* Of the ticks that the processor counts, and that ticks_to_nanoseconds multiplies. */
	TICK_SCALE_SHIFT = 16,
};

/*
 * A chunk's state is one word: a generation in the high half, then the bytes used, and then this.
 * A thread makes the chunk busy for each record. That keeps out the packer, which takes any other
 * away, and the thread's own signal handlers, which take a new one.
 */
enum chunk_use {
	CHUNK_FREE,
	CHUNK_OPEN,
	CHUNK_BUSY,
	CHUNK_TAKEN,
};

static inline uint64_t chunk_state(uint32_t generation, size_t used, enum chunk_use use)
{
	return (uint64_t) generation << 32 | used << 2 | use;
}

#define chunk_generation(state) ((uint32_t) ((state) >> 32))
#define chunk_used(state) ((uint32_t) (state) >> 2)
#define chunk_use(state) ((enum chunk_use)((state) &3))

struct chunk_header {
	uint64_t state;
	struct packed_previous previous;
	uint64_t anchor_ticks, anchor_nanoseconds; /* when the clock was last read */
	uint32_t defined_count, defined_end;	   /* of the last definition */

	uint64_t sequence; /* orders one thread's chunks */
	uint64_t pid_namespace;
	uint32_t process; /* unique in the recording; stacks are numbered within it */
	int32_t pid, tid;
	uint32_t handed_on; /* the packer's: the bytes that it took while the chunk was busy */
	char name[PACKED_NAME_SIZE];
} __attribute__((aligned(128)));

struct chunk_body {
	uint64_t defined[PACKED_SHARED_FRAMES]; /* the last definition's frames, outermost first */
	uint8_t bytes[CHUNK_BYTES];
};

/* The headers follow, and then the bodies. Their number comes from the size of the file. */
struct chunk_pool {
	uint32_t depth, unwinder;
	uint32_t ticks_to_nanoseconds; /* a little too low; 0 if the ticks are of no use */
	uint32_t next_chunk __attribute__((aligned(128)));
	uint32_t last_process;
	uint64_t last_sequence;
	uint64_t lost_calls;
} __attribute__((aligned(128)));

struct chunk_pool_view {
	struct chunk_pool *pool;
	struct chunk_header *headers;
	struct chunk_body *bodies;
	unsigned count;
};

static inline size_t chunk_pool_size(size_t count)
{
	return sizeof(struct chunk_pool) +
	       count * (sizeof(struct chunk_header) + sizeof(struct chunk_body));
}

/* Maps the pool that belongs to a recording's state. Sets errno on failure. */
bool chunk_pool_map(struct chunk_pool_view *view, const char *state_path);

#endif
