/* SPDX-License-Identifier: MIT */
/*
 * The pool is the shared memory in which recorded threads write their events. The packer, a
 * separate process, reads them from there, compresses them and hands them to LTTng.
 *
 * The pool is divided into slabs. A thread takes a free slab and fills it with uncompressed
 * records. Many times a second, the packer makes a "sweep": it collects the records of all slabs,
 * full or not, and frees those slabs. So a process that is killed loses no events, and a thread
 * that sleeps holds none back. shared_file.h shows where the pool lies in the shared file.
 */
#ifndef PROTOCOL_CONTROL_EVENT_POOL_H
#define PROTOCOL_CONTROL_EVENT_POOL_H

#include <stddef.h>
#include <stdint.h>

#include "protocol/events/heap_call.h"
#include "protocol/events/recorded_events.h"

enum {
	SLAB_SIZE = 16 << 10, /* including the header */
	MAX_SLABS = 1 << 16,
	THREAD_NAME_SIZE = 16,
	/*
	 * Each user has a separate pool. The pool's number is in the top bits of its slab
	 * generations and process numbers, from bit POOL_NUMBER_AT up, so that those differ between
	 * pools.
	 */
	MAX_POOLS = 64,
	POOL_NUMBER_AT = 26,
	/* ticks_to_nanoseconds is a fixed-point factor with this many bits after the point. */
	TICK_SCALE_SHIFT = 16,
};

/*
 * A slab's state is one 64-bit word, so that a single compare-and-swap can change it. The high half
 * is the generation, which the packer increments when it frees the slab. The low half holds the
 * number of words in use and, in the lowest two bits, this enum.
 *
 * A thread marks its slab SLAB_BUSY while it writes a record. That keeps out the packer, which may
 * take only an open slab. It also keeps out the thread's own signal handlers, which take a new slab
 * instead. The packer may read the finished records of a busy slab.
 */
enum slab_use {
	SLAB_FREE,
	SLAB_OPEN,
	SLAB_BUSY,
	SLAB_TAKEN,
};

static inline uint64_t slab_state(uint32_t generation, size_t used, enum slab_use use)
{
	return (uint64_t) generation << 32 | used << 2 | use;
}

static inline uint32_t numbered_in_pool(uint32_t number, uint32_t pool_number)
{
	return pool_number << POOL_NUMBER_AT | (number & ((1U << POOL_NUMBER_AT) - 1));
}

#define slab_generation(state) ((uint32_t) ((state) >> 32))
#define slab_used(state) ((uint32_t) (state) >> 2)
#define slab_use(state) ((enum slab_use)((state) &3))

/* A thread fills in the header after it marks a free slab busy, and before its first record. */
struct slab_header {
	uint64_t state;
	uint32_t sweep;	   /* event_pool.sweep at the time when the thread took the slab */
	uint32_t process;  /* new for each fork, exec and attach; stacks are numbered within it */
	uint64_t sequence; /* gives the order of one thread's slabs */
	uint64_t pid_namespace;
	/* The thread writes pid last. The packer zeroes pid when it increments the generation. */
	int32_t pid, tid;
	char name[THREAD_NAME_SIZE];
	/* Only the thread that owns the slab uses the members below. */
	uint64_t anchor_ticks, anchor_nanoseconds; /* both as of the last clock reading */
	uint64_t last_time;
} __attribute__((aligned(128)));

enum {
	SLAB_WORDS = (SLAB_SIZE - sizeof(struct slab_header)) / sizeof(uint64_t)
};

struct pool_slab {
	struct slab_header header;
	uint64_t words[SLAB_WORDS];
};

/*
 * The layout of a record. The first word has the time of the monotonic clock from bit
 * RECORD_TIME_AT up. Its unit is 1 << RECORD_TIME_SHIFT nanoseconds. Within a slab, the time never
 * decreases. The bits below hold the flags and the kind, which is an enum heap_event,
 * RECORD_OF_EVENT or RECORD_OF_STACK. The other words depend on the kind:
 *
 *   a free                         the block
 *   any other call                 the block; size << RECORD_SIZE_AT | stack
 *   either, with RECORD_IS_LONG    the block; the size; extra; (uint32_t) error << 32 | stack
 *   RECORD_OF_EVENT                a record_event_head; then its numbers, text and array
 *   RECORD_OF_STACK                a record_stack_head; then its frames, innermost first
 *
 * "stack" is a number that a RECORD_OF_STACK of the same process has defined, or 0 for no stack.
 */
enum {
	RECORD_KIND_MASK = 0x0f,
	RECORD_OF_EVENT = 0x0e,
	RECORD_OF_STACK = 0x0f,
	RECORD_IS_LONG = 0x10,
	/*
	 * The record needs an order only against the other records of its thread, so the packer may
	 * round its time.
	 */
	RECORD_IS_ALONE = 0x20,
	RECORD_TIME_AT = 6,
	RECORD_TIME_SHIFT = 3,
	RECORD_SIZE_AT = 28,
	RECORD_LONGEST_CALL = 5, /* in words */
};

/* The event's numbers, text and array follow, each padded to whole words. The text has no NUL. */
struct __attribute__((may_alias)) record_event_head {
	uint32_t stack;
	uint8_t type, number_count;
	uint16_t text_size, array_size;
	uint16_t unused[3];
};

/* The frames follow, one word each. A word of all ones stands for a signal frame. */
struct __attribute__((may_alias)) record_stack_head {
	uint32_t number;
	uint16_t frame_count;
	uint16_t end; /* enum stack_end */
};

static inline size_t record_words(size_t bytes)
{
	return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

struct event_pool {
	/*
	 * The number of the current sweep. The packer increments it as a sweep begins, and leaves
	 * the slabs that carry the new number for the next sweep. A thread never begins a record in
	 * a slab that carries an older number. This keeps the order across threads: if record A was
	 * finished before record B began, A is in the same sweep as B or in an earlier one.
	 */
	uint32_t sweep;
	/*
	 * Converts processor ticks to nanoseconds. The packer measures it, and errs on the low
	 * side. It is 0 if the tick counter cannot be used.
	 */
	uint32_t ticks_to_nanoseconds;

	/*
	 * The index at which the search for a free slab begins. Each sweep resets it, so that
	 * threads keep using the same few slabs.
	 */
	uint32_t next_slab __attribute__((aligned(128)));
	/* No slab from this index on is in use. A thread raises it before it takes one there. */
	uint32_t slabs_used;
	uint32_t last_process;
	uint64_t last_sequence;
	uint64_t lost_records; /* dropped because no slab was free */
	/* Set when a thread has timed out waiting for a free slab. No thread waits after that. */
	uint32_t has_stalled;
} __attribute__((aligned(128)));

#endif
