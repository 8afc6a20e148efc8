/* Records the heap's calls for record --compact, in the chunks that chunk_pool.h describes. */
#ifndef INPROC_HEAP_PACKING_H
#define INPROC_HEAP_PACKING_H

#include "common/recording/chunk_pool.h"
#include "common/recording/recording_state.h"
#include "inproc/process/write_gate.h"
#include "inproc/provider/stack_numbers.h"
#include "inproc/support/ticks.h"

enum {
	/* For how long after a reading of the clock the processor's ticks will do. */
	ANCHOR_TICKS = 1 << 16
};

extern struct packing {
	struct chunk_pool_view view; /* its pool is NULL unless calls are packed */
	uint64_t ticks_to_nanoseconds;
	bool frees_have_stacks;
	struct stack_numbers numbers;
	/* The kernel zeroes this in a child. */
	struct packing_process {
		int pid;
		uint32_t number;
		uint64_t pid_namespace;
		uint64_t last_stack;
	} * process;
} packing;

/* Its generation, then the low bits of the process's number, then its index. */
extern THREAD_LOCAL uint64_t own_chunk;

/* A chunk that this thread has made busy. */
struct held_chunk {
	struct chunk_header *header; /* NULL if there is none, and the call is lost */
	struct chunk_body *body;
	uint64_t state;
};

enum obstacle packing_start(void);
void packing_begin_process(void);
struct held_chunk packing_take_new_chunk(void);

static ALWAYS_INLINE struct held_chunk packing_hold(size_t room)
{
	uint64_t own = load_relaxed(&own_chunk);
	struct chunk_header *header = &packing.view.headers[(uint16_t) own];
	uint64_t state = load_relaxed(&header->state);

	if (likely((uint16_t) (own >> 16) == (uint16_t) packing.process->number &&
		   chunk_generation(state) == chunk_generation(own) &&
		   chunk_use(state) == CHUNK_OPEN && chunk_used(state) + room <= CHUNK_BYTES &&
		   __atomic_compare_exchange_n(&header->state, &state,
					       state - CHUNK_OPEN + CHUNK_BUSY, false,
					       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)))
		return (struct held_chunk){ header, &packing.view.bodies[(uint16_t) own], state };
	return packing_take_new_chunk();
}

static ALWAYS_INLINE uint8_t *packing_next_byte(struct held_chunk held)
{
	return held.body->bytes + chunk_used(held.state);
}

static ALWAYS_INLINE void packing_release(struct held_chunk held, const uint8_t *end)
{
	store_release(&held.header->state, chunk_state(chunk_generation(held.state),
						       end - held.body->bytes, CHUNK_OPEN));
}

/*
 * The ticks cost less than half of what the clock does, and give a time that is never late, and
 * early by less than a microsecond. That keeps the order of one thread's calls and events, as long
 * as the clock is read after each event. Between threads only the clock will do.
 */
static ALWAYS_INLINE uint64_t packing_time(struct chunk_header *header)
{
	uint64_t nanoseconds, ticks;

	if (!packing.ticks_to_nanoseconds || !is_single_threaded()) {
		nanoseconds = monotonic_nanoseconds();
	} else if (likely((ticks = processor_ticks() - header->anchor_ticks) < ANCHOR_TICKS &&
			  !has_written_event)) {
		nanoseconds = header->anchor_nanoseconds +
			      (ticks * packing.ticks_to_nanoseconds >> TICK_SCALE_SHIFT);
	} else {
		has_written_event = false;
		nanoseconds = header->anchor_nanoseconds = monotonic_nanoseconds();
		header->anchor_ticks = processor_ticks();
	}
	nanoseconds = (nanoseconds >> PACKED_TIME_SHIFT) + 1;
	return nanoseconds > header->previous.time ? nanoseconds : header->previous.time;
}

static ALWAYS_INLINE void packing_record(struct heap_call call, void *caller)
{
	struct held_chunk held;
	uint64_t stack = 0;

	if (unlikely(packing.process->pid != recording_link.pid))
		packing_begin_process();
	if (!heap_event_frees(call.event) || unlikely(packing.frees_have_stacks))
		stack = lttng_ust_callstack_private_number((uintptr_t) caller, &packing.numbers);
	held = packing_hold(PACKED_LONGEST_CALL);
	/* The time is taken inside, so that it is never before a sweep that missed the call. */
	if (likely(held.header))
		packing_release(held, pack_call(packing_next_byte(held), &held.header->previous,
						call, packing_time(held.header), stack));
}

#endif
