/* SPDX-License-Identifier: MIT */
/* The processes and threads of a trace. An exec ends one process and begins another. */
#ifndef TOOL_MODEL_PROCESS_H
#define TOOL_MODEL_PROCESS_H

#include "tool/base/util/hash_map.h"
#include "tool/model/module_map.h"

struct thread {
	struct process *process;
	int64_t tid;	  /* 0 if the trace does not tell threads apart */
	uint32_t number;  /* from 1, unique in the trace */
	const char *name; /* the latest that it was given, or NULL */
	bool is_tracers;  /* one of LTTng's listener threads */
};

struct process_key {
	const char *host; /* from a string pool, so equal names are equal pointers */
	uint64_t pid_namespace;
	int64_t pid; /* 0 if the trace does not tell processes apart */
};

struct process {
	struct process_key key;
	uint32_t number;    /* from 1, unique in the trace */
	uint32_t ordinal;   /* how many processes had this key before */
	const char *name;   /* or NULL */
	uint32_t page_size; /* 0 if the trace does not say */
	bool ended_in_exec;
	bool is_fork;
	bool was_left_running;	      /* known once the trace has been read */
	int64_t end_time;	      /* 0 if the trace has no end event for the process */
	int64_t death_time;	      /* when the packer found that the process had died, or 0 */
	bool was_attached;	      /* by record --pid */
	int64_t hooked_time;	      /* when our libraries first reported the process, or 0 */
	bool has_checked_descriptors; /* against the kernel's list, at its end */
	bool has_samples;
	bool was_sampled_late; /* the process has blocks from before the sampling began */
	int64_t restated_time; /* when its live samples were first listed in full, or 0 */
	struct module_map modules;
	struct hash_map threads_by_tid;
};

/* A thread that was never named has its process's name, as in Linux. The result may be NULL. */
static inline const char *thread_name(const struct thread *thread)
{
	return thread->name ?: thread->process->name;
}

/* Handles and ids are unique only within a process. */
static inline uint64_t key_in_process(const struct process *process, uint64_t key)
{
	return hash_number(key) + hash_number(~(uint64_t) process->number);
}

struct process_table {
	VECTOR(struct process *) processes; /* number N is at N - 1 */
	VECTOR(struct thread *) threads;
	struct hash_map current_by_key;
};

void process_table_deinit(struct process_table *table);

/* The process that has this key now, or NULL. */
struct process *process_table_find(const struct process_table *table,
				   const struct process_key *key);

/* Adds a process. From now on the key refers to this process, and not to any earlier one. */
struct process *process_table_add(struct process_table *table, const struct process_key *key);
struct thread *process_table_thread(struct process_table *table, struct process *process,
				    int64_t tid);

uint64_t process_key_hash(const struct process_key *key);

#endif
