/* SPDX-License-Identifier: MIT */
/*
 * Writes records into the slabs of the pool, which event_pool.h describes. To write a record, call
 * slab_hold, store the words at slab_next_word, and call slab_release.
 */
#ifndef RECORDER_POOL_SLAB_WRITER_H
#define RECORDER_POOL_SLAB_WRITER_H

#include "common/system/ticks.h"
#include "recorder/output/write_gate.h"

enum {
	/* For this many ticks after a clock reading, times are computed from the tick counter. */
	ANCHOR_TICKS = 1 << 16
};

extern HIDDEN struct slab_writer {
	uint64_t ticks_to_nanoseconds; /* 0 if the tick counter cannot be used */
	uint64_t alone_flag;	       /* RECORD_IS_ALONE or 0, for a single-threaded process */
	/*
	 * Changes with each fork and each recording, which invalidates every own_slab. It is never
	 * 0.
	 */
	uint16_t tag;
	uint32_t process;
	uint64_t pid_namespace;
} slab_writer;

/* The thread's current slab, as generation << 32 | slab_writer.tag << 16 | index. */
extern HIDDEN THREAD_LOCAL uint64_t own_slab;

/* A slab that this thread has marked busy. */
struct held_slab {
	struct pool_slab *slab; /* NULL if no slab was free, and the record is lost */
	uint64_t state;
};

/* Gives the process a new process number in the pool, and makes its threads take new slabs. */
void slab_writer_begin(void);

struct held_slab slab_take_new(void);

/* Marks the thread's slab busy, or takes a new slab if it has fewer than room words left. */
static ALWAYS_INLINE struct held_slab slab_hold(size_t room)
{
	const uint64_t own = load_relaxed(&own_slab);
	struct shared_file *file = recording_link.file;
	struct pool_slab *slab = &file->slabs[(uint16_t) own];
	uint64_t state;

	if (unlikely((uint16_t) (own >> 16) != slab_writer.tag))
		return slab_take_new();
	state = load_relaxed(&slab->header.state);
	if (likely(slab_generation(state) == slab_generation(own) && slab_use(state) == SLAB_OPEN &&
		   slab_used(state) + room <= SLAB_WORDS &&
		   slab->header.sweep == load_acquire(&file->pool.sweep) &&
		   __atomic_compare_exchange_n(&slab->header.state, &state,
					       state - SLAB_OPEN + SLAB_BUSY, false,
					       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)))
		return (struct held_slab){ slab, state };
	return slab_take_new();
}

static ALWAYS_INLINE uint64_t *slab_next_word(struct held_slab held)
{
	return held.slab->words + slab_used(held.state);
}

static ALWAYS_INLINE void slab_release(struct held_slab held, size_t words)
{
	store_release(
		&held.slab->header.state,
		slab_state(slab_generation(held.state), slab_used(held.state) + words, SLAB_OPEN));
}

/*
 * Returns a record's first word. The time is read while the slab is held, so that it is never
 * earlier than a sweep that missed the record.
 *
 * A single-threaded process computes the time from the tick counter, which costs less than half of
 * a clock reading. Such a time is never late, and is early by less than a microsecond, which keeps
 * the order of one thread's records. Only the clock keeps the order between threads. A process that
 * has lttng-ust always has several threads.
 */
static ALWAYS_INLINE uint64_t slab_stamp(struct held_slab held, unsigned kind)
{
	struct slab_header *header = &held.slab->header;
	const uint64_t alone = is_single_threaded() ? slab_writer.alone_flag : 0;
	uint64_t time, ticks;

	if (!alone || !slab_writer.ticks_to_nanoseconds) {
		time = monotonic_nanoseconds();
	} else if (likely((ticks = processor_ticks() - header->anchor_ticks) < ANCHOR_TICKS)) {
		time = header->anchor_nanoseconds +
		       (ticks * slab_writer.ticks_to_nanoseconds >> TICK_SCALE_SHIFT);
	} else {
		time = header->anchor_nanoseconds = monotonic_nanoseconds();
		header->anchor_ticks = processor_ticks();
	}
	/* Round up, so that the record sorts after a tracepoint that the thread has just fired. */
	time = (time >> RECORD_TIME_SHIFT) + 1;
	header->last_time = time = time > header->last_time ? time : header->last_time;
	return time << RECORD_TIME_AT | alone | kind;
}

/*
 * Writes any event other than an allocator call. Returns the record's location, for slab_withdraw,
 * or 0 if the record was lost.
 */
uint64_t slab_write_event(const struct recorded_event *event, uint32_t stack);

/*
 * Removes a record of fewer than 32 words again. Returns false if the thread has written another
 * record since, or if the packer may have seen this one.
 */
bool slab_withdraw(uint64_t record);

#endif
