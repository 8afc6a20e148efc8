/* SPDX-License-Identifier: MIT */
/*
 * The pool: shared memory in which recorded threads write their events, and from which the packer
 * takes them. A thread fills a slab of its own with plain records, and the packer sweeps all
 * slabs many times a second. So nothing is lost when a process is killed, and nothing waits for a
 * thread that sleeps. The slabs follow the recording's state in one file.
 */
#ifndef PROTOCOL_CONTROL_EVENT_POOL_H
#define PROTOCOL_CONTROL_EVENT_POOL_H

#include <stddef.h>
#include <stdint.h>

#include "protocol/events/heap_call.h"
#include "protocol/events/recorded_events.h"

enum {
	SLAB_SIZE = 16 << 10, /* with its header */
	MAX_SLABS = 1 << 16,
	THREAD_NAME_SIZE = 16,
	/* One for each user. Its number is in the top bits of its generations and process numbers.
	 */
	MAX_POOLS = 64,
	POOL_NUMBER_AT = 26,
	/* Of the ticks that the processor counts, and that ticks_to_nanoseconds multiplies. */
	TICK_SCALE_SHIFT = 16,
};

/*
 * A slab's state is one word: a generation in the high half, then the words used, and then this.
 * A thread makes the slab busy for each record. That keeps out the packer, which takes an open
 * slab away, and the thread's own signal handlers, which take a new one. The packer raises the
 * generation as it frees the slab. It may read the words of a busy slab that are used already.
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

/* A thread fills it in after it has made a free slab busy, and before it uses a word. */
struct slab_header {
	uint64_t state;
	uint32_t sweep;	   /* the pool's, when the slab was taken */
	uint32_t process;  /* new for each fork, exec and attach; stacks are numbered within it */
	uint64_t sequence; /* orders one thread's slabs */
	uint64_t pid_namespace;
	int32_t pid,
		tid; /* the pid is written last, and the packer zeroes it with the generation */
	char name[THREAD_NAME_SIZE];
	/* These are the thread's own. */
	uint64_t anchor_ticks, anchor_nanoseconds; /* when the clock was last read */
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
 * A record's first word has its time above RECORD_TIME_AT, in units of the monotonic clock that are
 * 1 << RECORD_TIME_SHIFT nanoseconds long. Within a slab, the time never falls. Below it are the
 * flags, and the kind: an enum heap_event, RECORD_OF_EVENT or RECORD_OF_STACK. The other words are:
 *
 *   a free                         the block
 *   any other call                 the block; size << RECORD_SIZE_AT | stack
 *   either, with RECORD_IS_LONG    the block; the size; extra; (uint32_t) error << 32 | stack
 *   RECORD_OF_EVENT                a record_event_head; then its numbers, text and array
 *   RECORD_OF_STACK                a record_stack_head; then its frames, innermost first
 *
 * A stack is a number that a RECORD_OF_STACK of the same process has defined, or 0 for none.
 */
enum {
	RECORD_KIND_MASK = 0x0f,
	RECORD_OF_EVENT = 0x0e,
	RECORD_OF_STACK = 0x0f,
	RECORD_IS_LONG = 0x10,
	/* Nothing but its own thread's records is ordered against it, so its time may be rounded.
	 */
	RECORD_IS_ALONE = 0x20,
	RECORD_TIME_AT = 6,
	RECORD_TIME_SHIFT = 3,
	RECORD_SIZE_AT = 28,
	RECORD_LONGEST_CALL = 5, /* in words */
};

/* Each of the three parts is padded to whole words. The text has no terminator. */
struct __attribute__((may_alias)) record_event_head {
	uint32_t stack;
	uint8_t type, number_count;
	uint16_t text_size, array_size;
	uint16_t unused[3];
};

/* All ones is a signal's frame. */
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
	 * The packer raises it as each sweep begins, and leaves the slabs that have the new number
	 * for the next sweep. No record is begun in a slab that has an older one. So if a record
	 * is in a sweep, each record that was finished before it began is in that sweep or an
	 * earlier one.
	 */
	uint32_t sweep;
	uint32_t ticks_to_nanoseconds; /* the packer's; a little too low, or 0 if they are no use */

	/* Where the search for a free slab begins. Each sweep resets it, so few slabs are used.
	 */
	uint32_t next_slab __attribute__((aligned(128)));
	uint32_t slabs_used; /* a thread raises it past a slab before it takes that slab */
	uint32_t last_process;
	uint64_t last_sequence;
	uint64_t lost_records; /* for want of a free slab */
	uint32_t has_stalled;  /* a thread has waited for one in vain, so none waits again */
} __attribute__((aligned(128)));

#endif
