/* SPDX-License-Identifier: MIT */
#include "recorder/pool/chunk_writer.h"

#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "common/system/system.h"

enum {
	/* A longer nap shows that the process was stopped, and perhaps the packer with it. */
	LONGEST_NAP_NANOSECONDS = 50 * 1000 * 1000
};

struct chunk_writer chunk_writer;
THREAD_LOCAL uint64_t own_chunk;

void chunk_writer_begin(void)
{
	struct recording_file *file = recording_link.file;
	struct stat status;

	chunk_writer.tag += 1 + (chunk_writer.tag == UINT16_MAX);
	chunk_writer.process =
		numbered_in_pool(__atomic_add_fetch(&file->pool.last_process, 1, __ATOMIC_RELAXED),
				 file->state.pool_number);
	chunk_writer.pid_namespace = stat("/proc/self/ns/pid", &status) ? 0 : status.st_ino;
	chunk_writer.ticks_to_nanoseconds = load_relaxed(&file->pool.ticks_to_nanoseconds);
	chunk_writer.alone_flag = file->state.needs_exact_times ? 0 : RECORD_IS_ALONE;
}

static void raise_chunks_used(struct event_pool *pool, uint32_t count)
{
	uint32_t seen = load_relaxed(&pool->chunks_used);

	while (seen < count && !__atomic_compare_exchange_n(&pool->chunks_used, &seen, count, true,
							    __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
		continue;
}

static struct held_chunk find_free_chunk(struct recording_file *file)
{
	const unsigned count = recording_link.chunk_count;
	const unsigned first = load_relaxed(&file->pool.next_chunk);

	for (unsigned i = 0; i < count; i++) {
		const unsigned index = (first + i) % count;
		struct pool_chunk *chunk = &file->chunks[index];
		uint64_t state = load_relaxed(&chunk->header.state);
		const uint64_t busy = chunk_state(
			numbered_in_pool(chunk_generation(state), file->state.pool_number), 0,
			CHUNK_BUSY);

		if (chunk_use(state) != CHUNK_FREE)
			continue;
		raise_chunks_used(&file->pool, index + 1);
		if (__atomic_compare_exchange_n(&chunk->header.state, &state, busy, false,
						__ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
			store_relaxed(&file->pool.next_chunk, index + 1);
			store_relaxed(&own_chunk, (uint64_t) chunk_generation(busy) << 32 |
							  (uint32_t) chunk_writer.tag << 16 |
							  index);
			return (struct held_chunk){ chunk, busy };
		}
	}
	return (struct held_chunk){ 0 };
}

/* How long a thread has waited since any thread last got a chunk. */
struct chunk_wait {
	uint64_t sequence, nanoseconds;
};

/* Only a sweep frees chunks, so there is no use in looking again before the next has begun. */
static bool await_sweep(struct recording_file *file, uint32_t sweep, struct chunk_wait *wait)
{
	for (bool has_begun = false; !has_begun;) {
		const uint64_t start = monotonic_nanoseconds();
		const uint64_t sequence = load_relaxed(&file->pool.last_sequence);

		if (sequence != wait->sequence)
			*wait = (struct chunk_wait){ sequence, 0 };
		if (wait->nanoseconds / 1000000 >= RECORDING_BLOCKING_MILLISECONDS)
			store_relaxed(&file->pool.has_stalled, true);
		if (file->state.is_lossy || load_relaxed(&file->pool.has_stalled) ||
		    recording_is_over())
			return false;
		has_begun = load_relaxed(&file->pool.sweep) != sweep ||
			    file != load_relaxed(&recording_link.file);
		nap();
		wait->nanoseconds += MIN(monotonic_nanoseconds() - start, LONGEST_NAP_NANOSECONDS);
	}
	return true;
}

/* After a vfork, the chunk that the child takes is used on by the thread that made it. */
static int owning_thread(void)
{
	static THREAD_LOCAL int tid, pid;

	if (pid != recording_link.pid && getpid() == recording_link.pid) {
		tid = system_call(SYS_gettid);
		pid = recording_link.pid;
	}
	return pid == recording_link.pid ? tid : recording_link.pid;
}

struct held_chunk chunk_take_new(void)
{
	struct chunk_wait wait = { 0 };
	struct recording_file *file;
	struct chunk_header *header;
	struct held_chunk held;

	for (;;) {
		uint32_t sweep;

		file = load_acquire(&recording_link.file);
		sweep = load_acquire(&file->pool.sweep);
		held = find_free_chunk(file);
		/* Another thread has changed the process's user, and is about to take this pool
		 * away. */
		if (unlikely(file != __atomic_load_n(&recording_link.file, __ATOMIC_SEQ_CST))) {
			if (held.chunk)
				chunk_release(held, 0);
		} else if (held.chunk || !await_sweep(file, sweep, &wait)) {
			break;
		}
	}
	if (!held.chunk) {
		/* What comes after the end is no loss. */
		if (!recording_is_over())
			__atomic_fetch_add(&file->pool.lost_records, 1, __ATOMIC_RELAXED);
		return held;
	}
	header = &held.chunk->header;
	header->sweep = load_acquire(&file->pool.sweep);
	header->process = chunk_writer.process;
	header->sequence = __atomic_add_fetch(&file->pool.last_sequence, 1, __ATOMIC_RELAXED);
	header->pid_namespace = chunk_writer.pid_namespace;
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

/* A record's place is its chunk's generation, the chunk's index, where it ends, and its length. */
enum {
	PLACE_INDEX_AT = 16,
	PLACE_END_AT = 5,
};

_Static_assert(CHUNK_WORDS < 1 << (PLACE_INDEX_AT - PLACE_END_AT), "a record's end must fit");

static uint64_t place_of_record(struct held_chunk held, size_t words)
{
	return (uint64_t) chunk_generation(held.state) << 32 |
	       (uint32_t) (held.chunk - recording_link.file->chunks) << PLACE_INDEX_AT |
	       (chunk_used(held.state) + words) << PLACE_END_AT | words % (1 << PLACE_END_AT);
}

/*
 * The packer reads the words of a chunk that it has not taken only once its sweep has begun. So the
 * chunk is never made busy here: one swap decides between the packer and this thread.
 */
bool chunk_withdraw(uint64_t record)
{
	const uint64_t own = load_relaxed(&own_chunk);
	const size_t end = (uint16_t) record >> PLACE_END_AT, words = record % (1 << PLACE_END_AT);
	struct recording_file *file = recording_link.file;
	uint64_t state = chunk_state(chunk_generation(record), end, CHUNK_OPEN);
	struct chunk_header *header;

	if (!record)
		return true;
	if ((uint16_t) (own >> 16) != chunk_writer.tag ||
	    chunk_generation(own) != chunk_generation(record) ||
	    (uint16_t) own != (uint16_t) (record >> PLACE_INDEX_AT))
		return false;
	header = &file->chunks[(uint16_t) own].header;
	return header->sweep == __atomic_load_n(&file->pool.sweep, __ATOMIC_SEQ_CST) &&
	       __atomic_compare_exchange_n(
		       &header->state, &state,
		       chunk_state(chunk_generation(record), end - words, CHUNK_OPEN), false,
		       __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

uint64_t chunk_write_event(const struct recorded_event *event, uint32_t stack)
{
	struct record_event_head head = {
		.stack = stack,
		.type = event->type,
		.text_size = event->text ? strnlen(event->text, RECORDED_LONGEST_TEXT) : 0,
		.array_size = MIN(event->array_size, RECORDED_LARGEST_ARRAY),
	};
	struct held_chunk held;
	uint64_t *out;
	size_t words;

	for (const struct recorded_field *field = recorded_descriptions[event->type].fields;
	     field->name; field++)
		head.number_count += field->type < RECORDED_TEXT;
	words = 1 + record_words(sizeof(head)) + head.number_count + record_words(head.text_size) +
		record_words(head.array_size);
	held = chunk_hold(words);
	if (!held.chunk)
		return 0;
	out = chunk_next_word(held);
	*out = chunk_stamp(held, RECORD_OF_EVENT);
	out = append(out + 1, &head, sizeof(head));
	out = append(out, event->numbers, head.number_count * sizeof(*event->numbers));
	append(append(out, event->text, head.text_size), event->array, head.array_size);
	chunk_release(held, words);
	return place_of_record(held, words);
}
