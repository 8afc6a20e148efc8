/* SPDX-License-Identifier: MIT */
#include "tool/model/process.h"

void process_table_deinit(struct process_table *table)
{
	vector_for_each(process, &table->processes) {
		module_map_deinit(&(*process)->modules);
		hash_map_deinit(&(*process)->threads_by_tid);
		free(*process);
	}
	vector_for_each(thread, &table->threads)
		free(*thread);
	vector_deinit(&table->processes);
	vector_deinit(&table->threads);
	hash_map_deinit(&table->current_by_key);
}

uint64_t process_key_hash(const struct process_key *key)
{
	return hash_number(hash_number((uintptr_t) key->host) + key->pid_namespace) + key->pid;
}

struct process *process_table_find(const struct process_table *table, const struct process_key *key)
{
	uint32_t number = hash_map_get(&table->current_by_key, process_key_hash(key));

	return number ? table->processes.items[number - 1] : NULL;
}

struct process *process_table_add(struct process_table *table, const struct process_key *key)
{
	const struct process *previous = process_table_find(table, key);
	struct process *process = xcalloc(1, sizeof(*process));

	vector_push(&table->processes, process);
	process->key = *key;
	process->number = table->processes.count;
	process->ordinal = previous ? previous->ordinal + 1 : 0;
	*hash_map_slot(&table->current_by_key, process_key_hash(key)) = process->number;
	return process;
}

struct thread *process_table_thread(struct process_table *table, struct process *process,
				    int64_t tid)
{
	uint32_t number = hash_map_get(&process->threads_by_tid, tid);
	struct thread *thread;

	if (number)
		return table->threads.items[number - 1];
	thread = xcalloc(1, sizeof(*thread));
	vector_push(&table->threads, thread);
	*thread = (struct thread){ .process = process, .tid = tid, .number = table->threads.count };
	*hash_map_slot(&process->threads_by_tid, tid) = thread->number;
	return thread;
}
