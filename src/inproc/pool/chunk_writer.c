#include "inproc/pool/chunk_writer.h"

#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "inproc/support/system.h"

/* The packer sweeps a hundred times a second. If it has not for this long, we go on without it. */
#define PATIENCE_NANOSECONDS (5 * UINT64_C(1000000000))

struct chunk_writer chunk_writer;
THREAD_LOCAL uint64_t own_chunk;

/* The sweep after which the packer was given up for stuck, plus 1 << 32; or 0. */
static uint64_t stuck_sweep;

void chunk_writer_begin(void)
{
	struct recording_file *file = recording_link.file;
	struct stat status;

	chunk_writer.tag += 1 + (chunk_writer.tag == UINT16_MAX);
	chunk_writer.process = __atomic_add_fetch(&file->pool.last_process, 1, __ATOMIC_RELAXED);
	chunk_writer.pid_namespace = stat("/proc/self/ns/pid", &status) ? 0 : status.st_ino;
	chunk_writer.ticks_to_nanoseconds = load_relaxed(&file->pool.ticks_to_nanoseconds);
	chunk_writer.alone_flag = file->state.needs_exact_times ? 0 : RECORD_IS_ALONE;
	stuck_sweep = 0;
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
		const uint64_t busy = chunk_state(chunk_generation(state), 0, CHUNK_BUSY);

		if (chunk_use(state) != CHUNK_FREE)
			continue;
		raise_chunks_used(&file->pool, index + 1);
		if (__atomic_compare_exchange_n(&chunk->header.state, &state, busy, false,
						__ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
			store_relaxed(&file->pool.next_chunk, index + 1);
			store_relaxed(&own_chunk, (uint64_t) chunk_generation(busy) << 32 |
							  (uint32_t) chunk_writer.tag << 16 |
							  index);
			return (struct held_chunk){ chunk, busy };
		}
	}
	return (struct held_chunk){ 0 };
}

/* Only a sweep frees chunks, so there is no use in looking again before the next has begun. */
static bool await_sweep(const struct recording_file *file, uint32_t sweep)
{
	const uint64_t stuck = UINT64_C(1) << 32 | sweep, start = monotonic_nanoseconds();

	while (load_relaxed(&file->pool.sweep) == sweep) {
		if (recording_is_over() || load_relaxed(&stuck_sweep) == stuck)
			return false;
		if (monotonic_nanoseconds() - start > PATIENCE_NANOSECONDS)
			store_relaxed(&stuck_sweep, stuck);
		write_gate_nap();
	}
	write_gate_nap();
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
	struct recording_file *file = recording_link.file;
	const bool may_wait = !file->state.is_lossy;
	struct chunk_header *header;
	struct held_chunk held;
	uint32_t sweep;

	do {
		sweep = load_acquire(&file->pool.sweep);
		held = find_free_chunk(file);
	} while (!held.chunk && may_wait && await_sweep(file, sweep));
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

void chunk_write_event(const struct recorded_event *event, uint32_t stack)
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
		return;
	out = chunk_next_word(held);
	*out = chunk_stamp(held, RECORD_OF_EVENT);
	out = append(out + 1, &head, sizeof(head));
	out = append(out, event->numbers, head.number_count * sizeof(*event->numbers));
	append(append(out, event->text, head.text_size), event->array, head.array_size);
	chunk_release(held, words);
}
