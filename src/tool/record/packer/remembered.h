/* SPDX-License-Identifier: MIT */
/* The state of one process that the packer keeps, to restate it at the start of each part. */
#ifndef TOOL_RECORD_PACKER_REMEMBERED_H
#define TOOL_RECORD_PACKER_REMEMBERED_H

#include "protocol/events/packed_format.h"
#include "tool/base/util/hash_map.h"
#include "tool/base/util/vector.h"
#include "tool/record/packer/batch_writer.h"

/* Limits the memory that recorded processes can make the packer use. */
struct memory_budget {
	size_t left;
	bool was_exceeded;
};

/* An event with its own copy of its array and its text. */
struct remembered_event {
	struct pool_event event;
	uint64_t storage[];
};

struct remembered_stack {
	struct pool_stack stack;
	uint32_t part; /* the latest part that has defined the stack */
	uint64_t frames[];
};

/* Epochs count the changes to a process's modules. */
struct remembered_module {
	struct remembered_event *kept;
	uint64_t start, end;
	uint64_t first_epoch, end_epoch; /* the latter is UINT64_MAX until it is replaced */
	bool is_shown; /* the reader has it mapped, at this point of a restatement */
};

struct remembered_sample {
	uint64_t block, size, interval;
	uint64_t time; /* of the allocation, in nanoseconds */
	uint64_t epoch;
	uint32_t stack;
	int32_t tid;
};

struct remembered_name {
	int32_t tid;
	char name[PACKED_NAME_SIZE + 1];
};

/* A thread's latest wait. */
struct remembered_wait {
	struct remembered_event *beginning; /* NULL once it is over */
	uint64_t time;			    /* in nanoseconds */
	int32_t tid;
};

struct remembered_process {
	struct packed_thread main_thread;
	struct memory_budget *budget;
	size_t bytes; /* of the budget */

	/* The latest event of each of these types, or NULL. */
	struct remembered_event *process, *end, *time_settings, *sampling;
	VECTOR(struct remembered_module) modules; /* a replaced one stays while a sample needs it */
	uint64_t epoch;
	VECTOR(struct remembered_name) names;
	VECTOR(struct remembered_stack *) stacks;
	VECTOR(struct remembered_sample) samples;
	VECTOR(struct remembered_wait) waits;
	/* These give an index + 1. */
	struct hash_map names_by_tid, waits_by_tid, stacks_by_number, samples_by_block;

	uint32_t part;	     /* the latest part in which the process was restated */
	bool is_gone;	     /* it has exited or died, or another program has its pid */
	bool is_forgettable; /* it was gone at the last check, and has had no record since */
};

/* NULL if the budget does not allow it. */
struct remembered_process *remembered_create(const struct packed_thread *thread,
					     struct memory_budget *budget);
void remembered_destroy(struct remembered_process *process);

/* Returns false if the budget does not allow it. */
bool remembered_add_stack(struct remembered_process *process, const struct pool_stack *stack);

static inline struct remembered_stack *
remembered_find_stack(const struct remembered_process *process, uint32_t number)
{
	uint32_t place = hash_map_get(&process->stacks_by_number, number);

	return place ? process->stacks.items[place - 1] : NULL;
}

/* Whether remembered_apply learns anything from events of this type. */
bool is_remembered(enum recorded_type type);

/* Call it for a process's events in time order. The time is in nanoseconds. */
void remembered_apply(struct remembered_process *process, const struct pool_event *event,
		      int32_t tid, uint64_t time);

/* Whether the sample's stack passed through the module. */
bool sample_needs_module(const struct remembered_process *process,
			 const struct remembered_sample *sample,
			 const struct remembered_module *module);

/*
 * Forgets the names of threads that have died, waits that are over, and replaced modules that no
 * sample needs.
 */
void remembered_prune(struct remembered_process *process);

/* For the caller to free. */
struct remembered_event *remembered_event_create(const struct pool_event *event);

#endif
