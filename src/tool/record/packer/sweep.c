/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/sweep.h"

#include <string.h>
#include <sys/param.h>

#include "common/system/ticks.h"
#include "tool/record/packer/liveness.h"

enum {
	LONGEST_REST = 10 * 1000 * 1000,
	/* A record waits at most this long in the columns, for others to be compressed with. */
	LONGEST_GATHERING = 200 * 1000 * 1000,
	/* So many full slabs stay in the processor's cache, and are worth waking up for. */
	SLABS_PER_SWEEP = 32,
	/* A time that a thread derives from the CPU's ticks is early by less than this. */
	TICK_ERROR_NANOSECONDS = 1000,
};

void sweeper_init(struct sweeper *sweeper, struct shared_file *file, size_t slab_count,
		  const struct packer_order *start, struct packed_sink sink)
{
	*sweeper = (struct sweeper){ .slab_count = slab_count,
				     .number = load_relaxed(&file->pool.sweep),
				     .last_start = monotonic_nanoseconds() };
	sweeper_add_pool(sweeper, file);
	batch_writer_init(&sweeper->writer, start->largest_event, sink);
	if (start->has_parts)
		sweeper->parts = parts_create(&sweeper->writer, start->ring_bytes);
}

void sweeper_deinit(struct sweeper *sweeper)
{
	if (sweeper->parts)
		parts_destroy(sweeper->parts);
	batch_writer_deinit(&sweeper->writer);
	life_watch_deinit(&sweeper->lives);
	vector_deinit(&sweeper->found);
	vector_for_each(pool, &sweeper->pools)
		free(pool->words_packed);
	vector_deinit(&sweeper->pools);
}

void sweeper_add_pool(struct sweeper *sweeper, struct shared_file *file)
{
	vector_push(&sweeper->pools,
		    (struct swept_pool){ .file = file,
					 .words_packed =
						 xcalloc(sweeper->slab_count, sizeof(uint32_t)) });
}

/*
 * A process only moves to a newer pool, so going from newest to oldest keeps its records in order.
 */
static void begin_sweep(struct sweeper *sweeper)
{
	sweeper->number++;
	for (size_t i = sweeper->pools.count; i--;)
		__atomic_store_n(&sweeper->pools.items[i].file->pool.sweep, sweeper->number,
				 __ATOMIC_SEQ_CST);
}

static struct pool_slab *slab_of(const struct sweeper *sweeper, const struct found_slab *found)
{
	return &sweeper->pools.items[found->pool].file->slabs[found->index];
}

static uint32_t *words_packed_of(const struct sweeper *sweeper, const struct found_slab *found)
{
	return &sweeper->pools.items[found->pool].words_packed[found->index];
}

static struct packed_thread read_thread(const struct slab_header *header)
{
	struct packed_thread thread = { .pid = load_acquire(&header->pid) };

	thread.tid = load_relaxed(&header->tid);
	thread.process = load_relaxed(&header->process);
	thread.pid_namespace = load_relaxed(&header->pid_namespace);
	memcpy(thread.name, header->name, PACKED_NAME_SIZE);
	return thread;
}

static void find_slab(struct sweeper *sweeper, uint32_t pool, uint32_t index)
{
	struct found_slab found = { .pool = pool, .index = index };
	struct pool_slab *slab = slab_of(sweeper, &found);
	struct slab_header *header = &slab->header;
	uint64_t state = __atomic_load_n(&header->state, __ATOMIC_SEQ_CST);

	if (slab_use(state) == SLAB_FREE || load_relaxed(&header->sweep) == sweeper->number)
		return;
	/* If the exchange fails, the thread is adding a record, and the slab counts as busy. */
	found.is_taken = slab_use(state) == SLAB_TAKEN ||
			 (slab_use(state) == SLAB_OPEN &&
			  __atomic_compare_exchange_n(&header->state, &state, state | SLAB_TAKEN,
						      false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE));
	found.thread = read_thread(header);
	if (!found.is_taken && thread_has_died(&found.thread)) {
		found.is_taken = true;
		/* It may have finished more records before it died. */
		state = load_acquire(&header->state);
	}
	found.generation = slab_generation(state);
	found.from = *words_packed_of(sweeper, &found);
	found.to = MAX(MIN(slab_used(state), SLAB_WORDS), found.from);
	found.sequence = load_relaxed(&header->sequence);
	if (found.from < found.to)
		found.time = record_time(load_relaxed(&slab->words[found.from]));
	if (found.from < found.to || found.is_taken)
		vector_push(&sweeper->found, found);
}

static int compare_found(const void *left, const void *right)
{
	const struct found_slab *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static struct record_span copy_records(struct sweeper *sweeper, const struct found_slab *found)
{
	size_t count = found->to - found->from;

	memcpy(sweeper->copy, slab_of(sweeper, found)->words + found->from,
	       count * sizeof(*sweeper->copy));
	/* Otherwise the compiler might read the shared words again in place of the copy. */
	signal_fence();
	return (struct record_span){ sweeper->copy, sweeper->copy + count };
}

static void release_slab(struct sweeper *sweeper, const struct found_slab *found)
{
	struct slab_header *header = &slab_of(sweeper, found)->header;

	*words_packed_of(sweeper, found) = found->is_taken ? 0 : found->to;
	if (!found->is_taken)
		return;
	store_relaxed(&header->pid, 0);
	store_release(&header->state, slab_state(found->generation + 1, 0, SLAB_FREE));
}

/* Returns false at a record that is not valid. */
static bool pack_next(struct sweeper *sweeper, const struct packed_thread *thread,
		      struct record_span *span)
{
	const uint64_t first = *span->next;
	struct pool_event event;
	struct pool_stack stack;

	switch (record_kind(first)) {
	case RECORD_OF_EVENT:
		if (!pool_event_take(span, &event))
			return false;
		batch_writer_add_event(&sweeper->writer, &event, record_time(first));
		life_watch_add(&sweeper->lives, thread, &event);
		if (sweeper->listener)
			sweeper->listener->add(sweeper->listener->data, thread, &event);
		return true;
	case RECORD_OF_STACK:
		if (!pool_stack_take(span, &stack))
			return false;
		if (!sweeper->parts)
			batch_writer_add_stack(&sweeper->writer, thread->process, &stack);
		return true;
	default:
		return batch_writer_add_calls(&sweeper->writer, span);
	}
}

static void pack_slab(struct sweeper *sweeper, const struct found_slab *found)
{
	struct record_span span = copy_records(sweeper, found);
	bool is_valid = true;

	release_slab(sweeper, found);
	if (span.next == span.end)
		return;
	if (sweeper->parts)
		parts_prepare_run(sweeper->parts, &found->thread, span);
	if (sweeper->listener)
		sweeper->listener->add(sweeper->listener->data, &found->thread, NULL);
	batch_writer_begin_run(&sweeper->writer, &found->thread, found->time);
	while (is_valid && span.next < span.end)
		is_valid = pack_next(sweeper, &found->thread, &span);
	sweeper->writer.lost_records += !is_valid;
}

/* Chooses the pause before the next sweep, so that even a small pool does not fill up. */
static uint64_t choose_rest(const struct sweeper *sweeper, uint64_t start, uint64_t words)
{
	uint64_t aim = (MIN(SLABS_PER_SWEEP, sweeper->slab_count / 4) + 1) * SLAB_WORDS;
	uint64_t period = MIN(start - sweeper->last_start, LONGEST_REST);
	uint64_t spent = monotonic_nanoseconds() - start;

	/* A program that has been quiet for one short period may not be for the next. */
	period = MIN(period * aim / (words + 1), 2 * period + LONGEST_REST / 16);
	return period > spent ? MIN(period - spent, LONGEST_REST) : 0;
}

static void find_slabs(struct sweeper *sweeper)
{
	sweeper->found.count = 0;
	for (size_t pool = 0; pool < sweeper->pools.count; pool++) {
		const size_t used = __atomic_load_n(
			&sweeper->pools.items[pool].file->pool.slabs_used, __ATOMIC_SEQ_CST);

		for (size_t i = 0; i < MIN(used, sweeper->slab_count); i++)
			find_slab(sweeper, pool, i);
	}
}

static void end_sweep(struct sweeper *sweeper, struct swept_pool *swept)
{
	const uint64_t lost_records = load_relaxed(&swept->file->pool.lost_records);

	/* The first slabs are then used again, and stay in the processor's cache. */
	store_relaxed(&swept->file->pool.next_slab, 0);
	sweeper->writer.lost_records += lost_records - swept->lost_records;
	swept->lost_records = lost_records;
}

void sweeper_sweep(struct sweeper *sweeper)
{
	struct batch_writer *writer = &sweeper->writer;
	const uint64_t start = monotonic_nanoseconds(), sequence = writer->packed.sequence;
	/* No record of the next sweep is earlier than the start of this one. */
	const uint64_t horizon = (start - TICK_ERROR_NANOSECONDS) >> RECORD_TIME_SHIFT;
	const bool was_open = writer->is_open;
	uint64_t words = 0;

	begin_sweep(sweeper);
	find_slabs(sweeper);
	writer->latest = (monotonic_nanoseconds() >> RECORD_TIME_SHIFT) + 1;
	/* In this order, a reader needs to hold only a few packed events at a time. */
	if (sweeper->found.count)
		qsort(sweeper->found.items, sweeper->found.count, sizeof(struct found_slab),
		      compare_found);
	vector_for_each(found, &sweeper->found) {
		if (sweeper->parts)
			parts_learn_stacks(sweeper->parts, &found->thread,
					   copy_records(sweeper, found));
	}
	vector_for_each(found, &sweeper->found) {
		writer->earliest = MIN(found->time, horizon);
		pack_slab(sweeper, found);
		words += found->to - found->from;
	}
	writer->earliest = horizon;
	life_watch_look(&sweeper->lives, writer, start, false);
	if (sweeper->listener)
		sweeper->listener->end_sweep(sweeper->listener->data, writer, start);
	vector_for_each(pool, &sweeper->pools)
		end_sweep(sweeper, pool);
	if (!was_open || writer->packed.sequence != sequence)
		sweeper->open_since = start;
	if (!writer->is_open || start - sweeper->open_since >= LONGEST_GATHERING)
		batch_writer_flush(writer, 0);
	if (sweeper->parts)
		parts_end_sweep(sweeper->parts, start);
	sweeper->rest = choose_rest(sweeper, start, words);
	sweeper->last_start = start;
}

void sweeper_drain(struct sweeper *sweeper, unsigned flag)
{
	if (!sweeper->slab_count)
		return;
	sweeper_sweep(sweeper);
	life_watch_look(&sweeper->lives, &sweeper->writer, sweeper->last_start, true);
	batch_writer_flush(&sweeper->writer, flag);
}

void sweeper_begin_part(struct sweeper *sweeper)
{
	if (sweeper->parts && sweeper->slab_count)
		parts_begin(sweeper->parts);
}
