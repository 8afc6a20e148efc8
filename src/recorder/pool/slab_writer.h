/* SPDX-License-Identifier: MIT */
/* Writes records into the slabs that event_pool.h describes. */
#ifndef RECORDER_POOL_SLAB_WRITER_H
#define RECORDER_POOL_SLAB_WRITER_H

#include "common/system/ticks.h"
#include "recorder/output/write_gate.h"

enum {
	/* For how long after a reading of the clock the processor's ticks will do. */
	ANCHOR_TICKS = 1 << 16
};

extern HIDDEN struct slab_writer {
	uint64_t ticks_to_nanoseconds; /* 0 if the ticks are of no use */
	uint64_t alone_flag;	       /* for the records of a process with one thread */
	uint16_t tag;		       /* new for each fork and recording, and never 0 */
	uint32_t process;
	uint64_t pid_namespace;
} slab_writer;

/* Its generation, then the writer's tag, then its index. */
extern HIDDEN THREAD_LOCAL uint64_t own_slab;

/* A slab that this thread has made busy. */
struct held_slab {
	struct pool_slab *slab; /* NULL if there is none, and the record is lost */
	uint64_t state;
};

/* Makes the process a new one in the pool, whose threads take new slabs. */
void slab_writer_begin(void);

struct held_slab slab_take_new(void);

/* room is in words. */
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
 * A record's first word. The time is taken while the slab is held, so that it is never before a
 * sweep that missed the record.
 *
 * The ticks cost less than half of what the clock does, and give a time that is never late, and
 * early by less than a microsecond. That keeps the order of one thread's records. Between threads
 * only the clock will do, and a process that has lttng-ust has several.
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
	/* Rounded up, it comes after an ordinary event that the thread has just written. */
	time = (time >> RECORD_TIME_SHIFT) + 1;
	header->last_time = time = time > header->last_time ? time : header->last_time;
	return time << RECORD_TIME_AT | alone | kind;
}

/* For any event but a call of an allocator. Returns where the record is, or 0 if it was lost. */
uint64_t slab_write_event(const struct recorded_event *event, uint32_t stack);

/*
 * Takes a record of fewer than 32 words back. Returns false if the thread has written another
 * since, or if the packer may have seen it.
 */
bool slab_withdraw(uint64_t record);

#endif
