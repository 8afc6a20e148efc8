/* SPDX-License-Identifier: MIT */
#include "recorder/pool/slab_writer.h"

#include <sched.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "common/system/system.h"
#include "recorder/link/tracer_costs.h"

enum {
	/*
	 * A longer sleep means that the process was stopped, perhaps along with the packer. The
	 * excess does not count towards the timeout.
	 */
	LONGEST_NAP_NANOSECONDS = 50 * 1000 * 1000,
	/* With --realtime, one slab in so many is left to the threads that must not wait. */
	SLABS_PER_RESERVED_SLAB = 2,
};

struct slab_writer slab_writer;
THREAD_LOCAL uint64_t own_slab;

void slab_writer_begin(void)
{
	struct shared_file *file = recording_link.file;
	struct stat status;

	slab_writer.tag += 1 + (slab_writer.tag == UINT16_MAX);
	slab_writer.process =
		numbered_in_pool(__atomic_add_fetch(&file->pool.last_process, 1, __ATOMIC_RELAXED),
				 file->state.pool_number);
	slab_writer.pid_namespace = stat("/proc/self/ns/pid", &status) ? 0 : status.st_ino;
	slab_writer.ticks_to_nanoseconds = load_relaxed(&file->pool.ticks_to_nanoseconds);
	slab_writer.alone_flag = file->state.needs_exact_times ? 0 : RECORD_IS_ALONE;
}

static void raise_slabs_used(struct event_pool *pool, uint32_t count)
{
	uint32_t seen = load_relaxed(&pool->slabs_used);

	while (seen < count && !__atomic_compare_exchange_n(&pool->slabs_used, &seen, count, true,
							    __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
		continue;
}

static struct held_slab find_free_slab(struct shared_file *file, unsigned count)
{
	const unsigned first = load_relaxed(&file->pool.next_slab);

	for (unsigned i = 0; i < count; i++) {
		const unsigned index = (first + i) % count;
		struct pool_slab *slab = &file->slabs[index];
		uint64_t state = load_relaxed(&slab->header.state);
		const uint64_t busy = slab_state(
			numbered_in_pool(slab_generation(state), file->state.pool_number), 0,
			SLAB_BUSY);

		if (slab_use(state) != SLAB_FREE)
			continue;
		raise_slabs_used(&file->pool, index + 1);
		if (__atomic_compare_exchange_n(&slab->header.state, &state, busy, false,
						__ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
			store_relaxed(&file->pool.next_slab, index + 1);
			store_relaxed(&own_slab, (uint64_t) slab_generation(busy) << 32 |
							 (uint32_t) slab_writer.tag << 16 | index);
			return (struct held_slab){ slab, busy };
		}
	}
	return (struct held_slab){ 0 };
}

/* How long a thread has waited since any thread last got a slab. */
struct slab_wait {
	uint64_t sequence, nanoseconds;
};

/* Waits for the next sweep to begin, since only a sweep frees slabs. Returns false to give up. */
static bool await_sweep(struct shared_file *file, uint32_t sweep, struct slab_wait *wait)
{
	for (bool has_begun = false; !has_begun;) {
		const uint64_t start = monotonic_nanoseconds();
		const uint64_t sequence = load_relaxed(&file->pool.last_sequence);

		if (sequence != wait->sequence)
			*wait = (struct slab_wait){ sequence, 0 };
		if (wait->nanoseconds / 1000000 >= RECORDING_BLOCKING_MILLISECONDS)
			store_relaxed(&file->pool.has_stalled, true);
		if (file->state.is_lossy || load_relaxed(&file->pool.has_stalled) ||
		    recording_is_over())
			return false;
		has_begun = load_relaxed(&file->pool.sweep) != sweep ||
			    file != load_relaxed(&recording_link.file);
		nap();
		tracer_costs_excuse_sleep();
		wait->nanoseconds += MIN(monotonic_nanoseconds() - start, LONGEST_NAP_NANOSECONDS);
	}
	return true;
}

/*
 * Returns the tid for a slab's header. A vforked child must not use its own tid, because the
 * parent's thread goes on to use the child's slab.
 */
static int owning_thread(void)
{
	static THREAD_LOCAL int tid, pid;

	if (pid != recording_link.pid && getpid() == recording_link.pid) {
		tid = system_call(SYS_gettid);
		pid = recording_link.pid;
	}
	return pid == recording_link.pid ? tid : recording_link.pid;
}

static bool is_real_time_thread(void)
{
	const long policy = system_call(SYS_sched_getscheduler, 0L) & ~SCHED_RESET_ON_FORK;

	return policy == SCHED_FIFO || policy == SCHED_RR || policy == SCHED_DEADLINE;
}

struct held_slab slab_take_new(void)
{
	bool may_wait = true;
	struct slab_wait wait = { 0 };
	struct shared_file *file;
	struct slab_header *header;
	struct held_slab held;

	for (;;) {
		const unsigned count = recording_link.slab_count;
		uint32_t sweep;

		file = load_acquire(&recording_link.file);
		sweep = load_acquire(&file->pool.sweep);
		held = find_free_slab(file, file->state.wants_realtime
						    ? count - count / SLABS_PER_RESERVED_SLAB
						    : count);
		if (!held.slab && file->state.wants_realtime && is_real_time_thread()) {
			held = find_free_slab(file, count);
			may_wait = false;
		}
		/*
		 * Another thread has changed the process's user, and is about to unmap this pool.
		 */
		if (unlikely(file != __atomic_load_n(&recording_link.file, __ATOMIC_SEQ_CST))) {
			if (held.slab)
				slab_release(held, 0);
		} else if (held.slab || !may_wait || !await_sweep(file, sweep, &wait)) {
			break;
		}
	}
	if (!held.slab) {
		/* A record that comes after the end of the recording does not count as lost. */
		if (!recording_is_over())
			__atomic_fetch_add(&file->pool.lost_records, 1, __ATOMIC_RELAXED);
		return held;
	}
	header = &held.slab->header;
	header->sweep = load_acquire(&file->pool.sweep);
	header->process = slab_writer.process;
	header->sequence = __atomic_add_fetch(&file->pool.last_sequence, 1, __ATOMIC_RELAXED);
	header->pid_namespace = slab_writer.pid_namespace;
	header->anchor_ticks = header->last_time = 0;
	header->tid = owning_thread();
	system_call(SYS_prctl, (long) PR_GET_NAME, header->name, 0L, 0L, 0L);
	store_release(&header->pid, recording_link.pid);
	return held;
}

static uint64_t *append(uint64_t *out, const void *bytes, size_t size)
{
	if (size) {
		out[record_words(size) - 1] = 0;
		memcpy(out, bytes, size);
	}
	return out + record_words(size);
}

/*
 * A record's place packs four values into one word, from the top: the slab's generation, the slab's
 * index, the offset of the record's end, and the record's length in words.
 */
enum {
	PLACE_INDEX_AT = 16,
	PLACE_END_AT = 5,
};

_Static_assert(SLAB_WORDS < 1 << (PLACE_INDEX_AT - PLACE_END_AT), "a record's end must fit");

static uint64_t place_of_record(struct held_slab held, size_t words)
{
	return (uint64_t) slab_generation(held.state) << 32 |
	       (uint32_t) (held.slab - recording_link.file->slabs) << PLACE_INDEX_AT |
	       (slab_used(held.state) + words) << PLACE_END_AT | words % (1 << PLACE_END_AT);
}

/*
 * The packer reads a slab that it has not taken only after its sweep has begun. So the slab need
 * not be marked busy here: one compare-and-swap decides between the packer and this thread.
 */
bool slab_withdraw(uint64_t record)
{
	const uint64_t own = load_relaxed(&own_slab);
	const size_t end = (uint16_t) record >> PLACE_END_AT, words = record % (1 << PLACE_END_AT);
	struct shared_file *file = recording_link.file;
	uint64_t state = slab_state(slab_generation(record), end, SLAB_OPEN);
	struct slab_header *header;

	if (!record)
		return true;
	if ((uint16_t) (own >> 16) != slab_writer.tag ||
	    slab_generation(own) != slab_generation(record) ||
	    (uint16_t) own != (uint16_t) (record >> PLACE_INDEX_AT))
		return false;
	header = &file->slabs[(uint16_t) own].header;
	return header->sweep == __atomic_load_n(&file->pool.sweep, __ATOMIC_SEQ_CST) &&
	       __atomic_compare_exchange_n(
		       &header->state, &state,
		       slab_state(slab_generation(record), end - words, SLAB_OPEN), false,
		       __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

uint64_t slab_write_event(const struct recorded_event *event, uint32_t stack)
{
	struct record_event_head head = {
		.stack = stack,
		.type = event->type,
		.text_size = event->text ? strnlen(event->text, RECORDED_LONGEST_TEXT) : 0,
		.array_size = MIN(event->array_size, RECORDED_LARGEST_ARRAY),
	};
	struct held_slab held;
	uint64_t *out;
	size_t words;

	for (const struct recorded_field *field = recorded_descriptions[event->type].fields;
	     field->name; field++)
		head.number_count += field->type < RECORDED_TEXT;
	words = 1 + record_words(sizeof(head)) + head.number_count + record_words(head.text_size) +
		record_words(head.array_size);
	held = slab_hold(words);
	if (!held.slab)
		return 0;
	out = slab_next_word(held);
	*out = slab_stamp(held, RECORD_OF_EVENT);
	out = append(out + 1, &head, sizeof(head));
	out = append(out, event->numbers, head.number_count * sizeof(*event->numbers));
	append(append(out, event->text, head.text_size), event->array, head.array_size);
	slab_release(held, words);
	return place_of_record(held, words);
}
