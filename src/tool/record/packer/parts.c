/* SPDX-License-Identifier: MIT */
#include "tool/record/packer/parts.h"

#include <string.h>
#include <sys/param.h>

#include "tool/record/packer/liveness.h"
#include "tool/record/packer/restate.h"

enum {
	BUDGET_BYTES = 1 << 30,
	NANOSECONDS_BETWEEN_CHECKS = 1000 * 1000 * 1000,
	/* A snapshot is read from its first part's start, so it wastes up to a part. */
	PARTS_PER_RING = 4,
};

/* An event that is applied at the end of the sweep, when those of all threads can be sorted. */
struct pending_event {
	struct remembered_process *process;
	struct remembered_event *kept;
	uint64_t time;
	size_t order;
	int32_t tid;
};

struct parts {
	struct batch_writer *writer;
	uint64_t ring_bytes;
	uint32_t number;
	uint64_t bytes_at_start; /* the writer's, after this part's restatement */
	uint64_t last_check;
	struct memory_budget budget;
	VECTOR(struct remembered_process *) processes;
	/* Index + 1; by_pid has the latest program with that pid. */
	struct hash_map by_number, by_pid;
	VECTOR(struct pending_event) pending;
};

struct parts *parts_create(struct batch_writer *writer, uint64_t ring_bytes)
{
	struct parts *parts = xcalloc(1, sizeof(*parts));

	*parts = (struct parts){
		.writer = writer, .ring_bytes = ring_bytes, .number = 1, .budget.left = BUDGET_BYTES
	};
	return parts;
}

void parts_destroy(struct parts *parts)
{
	vector_for_each(process, &parts->processes)
		remembered_destroy(*process);
	vector_deinit(&parts->processes);
	vector_deinit(&parts->pending);
	hash_map_deinit(&parts->by_number);
	hash_map_deinit(&parts->by_pid);
	free(parts);
}

/* NULL if there is no room for another. */
static struct remembered_process *find_process(struct parts *parts,
					       const struct packed_thread *thread)
{
	uint32_t place = hash_map_get(&parts->by_number, thread->process);
	struct remembered_process *process;

	if (place)
		return parts->processes.items[place - 1];
	process = remembered_create(thread, &parts->budget);
	if (!process)
		return NULL;
	process->part = parts->number;
	vector_push(&parts->processes, process);
	*hash_map_slot(&parts->by_number, thread->process) = parts->processes.count;
	return process;
}

void parts_learn_stacks(struct parts *parts, const struct packed_thread *thread,
			struct record_span span)
{
	for (bool is_valid = true; is_valid && span.next < span.end;) {
		struct remembered_process *process;
		struct pool_event event;
		struct pool_stack stack;
		struct pool_call call;

		if (likely(record_kind(*span.next) < RECORD_OF_EVENT)) {
			is_valid = pool_call_take(&span, &call);
		} else if (record_kind(*span.next) == RECORD_OF_EVENT) {
			is_valid = pool_event_take(&span, &event);
		} else if ((is_valid = pool_stack_take(&span, &stack))) {
			process = find_process(parts, thread);
			if (!process || !remembered_add_stack(process, &stack))
				batch_writer_add_stack(parts->writer, thread->process, &stack);
		}
	}
}

static void restate_once(struct parts *parts, struct remembered_process *process)
{
	if (process->part == parts->number)
		return;
	process->part = parts->number;
	restate_process(process, parts->writer);
}

void parts_prepare_run(struct parts *parts, const struct packed_thread *thread,
		       struct record_span span)
{
	struct remembered_process *process = find_process(parts, thread);

	if (!process)
		return;
	process->is_forgettable = false;
	restate_once(parts, process);
	if (thread->tid == thread->pid)
		memcpy(process->main_thread.name, thread->name, sizeof(thread->name));
	for (bool is_valid = true; is_valid && span.next < span.end;) {
		const uint64_t first = *span.next;
		struct pool_event event;
		struct pool_stack stack;
		struct pool_call call;

		if (likely(record_kind(first) < RECORD_OF_EVENT)) {
			if ((is_valid = pool_call_take(&span, &call)))
				restate_stack(process, call.stack, parts->writer);
		} else if (record_kind(first) == RECORD_OF_STACK) {
			is_valid = pool_stack_take(&span, &stack);
		} else if ((is_valid = pool_event_take(&span, &event))) {
			struct pending_event pending = {
				process, NULL, MIN(record_time(first), parts->writer->latest),
				parts->pending.count, thread->tid
			};

			restate_stack(process, event.stack, parts->writer);
			if (!is_remembered(event.type))
				continue;
			pending.kept = remembered_event_create(&event);
			vector_push(&parts->pending, pending);
		}
	}
}

static int compare_pending(const void *left, const void *right)
{
	const struct pending_event *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

/* A pid belongs to one program at a time, so the one that had it before is gone. */
static void claim_pid(struct parts *parts, const struct remembered_process *process)
{
	const struct packed_thread *thread = &process->main_thread;
	uint32_t *place =
		hash_map_slot(&parts->by_pid, hash_pair_key(thread->pid_namespace, thread->pid));

	if (*place && parts->processes.items[*place - 1] != process)
		parts->processes.items[*place - 1]->is_gone = true;
	*place = hash_map_get(&parts->by_number, thread->process);
}

static void apply_pending(struct parts *parts)
{
	if (parts->pending.count)
		qsort(parts->pending.items, parts->pending.count, sizeof(struct pending_event),
		      compare_pending);
	vector_for_each(pending, &parts->pending) {
		if (pending->kept->event.type == RECORDED_PROCESS)
			claim_pid(parts, pending->process);
		remembered_apply(pending->process, &pending->kept->event, pending->tid,
				 pending->time << RECORD_TIME_SHIFT);
		free(pending->kept);
	}
	parts->pending.count = 0;
}

static bool is_gone(struct remembered_process *process)
{
	return process->is_gone = process->is_gone || process_has_died(&process->main_thread);
}

/* A process stays for one more check, since its last records may still be in the pool. */
static void forget_gone_processes(struct parts *parts)
{
	const size_t count = parts->processes.count;

	hash_map_deinit(&parts->by_number);
	hash_map_deinit(&parts->by_pid);
	parts->processes.count = 0;
	for (size_t i = 0; i < count; i++) {
		struct remembered_process *process = parts->processes.items[i];

		if (process->is_forgettable) {
			remembered_destroy(process);
			continue;
		}
		process->is_forgettable = is_gone(process);
		parts->processes.items[parts->processes.count++] = process;
		*hash_map_slot(&parts->by_number, process->main_thread.process) =
			parts->processes.count;
		if (process->process && !process->is_gone)
			claim_pid(parts, process);
	}
}

void parts_end_sweep(struct parts *parts, uint64_t now)
{
	apply_pending(parts);
	if (now - parts->last_check >= NANOSECONDS_BETWEEN_CHECKS) {
		parts->last_check = now;
		forget_gone_processes(parts);
	}
	if (parts->ring_bytes && parts->writer->bytes_written - parts->bytes_at_start >=
					 parts->ring_bytes / PARTS_PER_RING)
		parts_begin(parts);
}

void parts_begin(struct parts *parts)
{
	batch_writer_begin_part(parts->writer);
	parts->number++;
	/* If the budget was exceeded, the restatement is incomplete, which counts as a loss. */
	parts->writer->lost_records += parts->budget.was_exceeded;
	/* A process that has ended is restated only if it turns out to have more records. */
	vector_for_each(process, &parts->processes) {
		if (!(*process)->end && !is_gone(*process))
			restate_once(parts, *process);
	}
	batch_writer_flush(parts->writer, 0);
	parts->bytes_at_start = parts->writer->bytes_written;
}
