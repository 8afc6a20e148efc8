/* SPDX-License-Identifier: MIT */
/*
 * The analyser of heaps: malloc's, custom allocators', and the resources and file descriptors that
 * are counted as blocks. It follows every live block, so that it knows the peak, the leaks and the
 * growth by the stack that allocated.
 */
#ifndef TOOL_ANALYSE_HEAP_HEAP_ANALYSER_H
#define TOOL_ANALYSE_HEAP_HEAP_ANALYSER_H

#include "tool/analyse/core/sums.h"
#include "tool/analyse/heap/bad_frees.h"
#include "tool/analyse/heap/growth.h"
#include "tool/analyse/heap/inheritance.h"
#include "tool/model/heap.h"

struct reallocation {
	uint64_t old_address, address, size;
};

struct heap_thread {
	struct heap *heap;	  /* the heap that the thread used last */
	struct heap *malloc_heap; /* its process's; NULL until heap_add_calls needs it */
	/*
	 * The block that the thread's last call allocated, or 0. Index 0 is for malloc, and 1 for
	 * custom heaps.
	 */
	uint64_t last_block[2];
	struct reallocation last_realloc;
};

struct birth {
	int64_t time, size;
	uint32_t account; /* 0 once the block is freed */
};

/* A thread that was created joinable. */
struct joinable_thread {
	const struct process *process;
	uint32_t site;
	/* This is a count, since a thread's release can be recorded before its creation. */
	int unreleased;
	int64_t table_bytes;
};

/* What an allocator reported when record --pid detached, in bytes. */
struct allocator_total {
	int64_t before, in_use;
	int64_t thread_caches; /* how much of in_use may be free; 0 if nothing was reported */
	struct holding seen;   /* what was live according to the trace, selected or not */
};

/* The latest resource that had one key. */
struct resource {
	const struct process *process;
	int64_t opened_at, size;
	uint32_t stack, site; /* of its opening */
	uint32_t key, path;   /* in the strings; only a descriptor has a path */
	bool is_open, is_inherited;
};

struct heap_state {
	VECTOR(struct heap *) heaps;
	struct hash_map heaps_by_key;
	VECTOR(struct heap_thread) threads; /* by number */
	bool has_passed_end;		    /* of the selection */
	bool has_free_stacks;
	int64_t failed_allocations;
	int64_t foreign_frees; /* of blocks whose allocation is not in the trace */

	/* For samples: the fractions of a block that rounding has left over, in units of 2^-32. */
	struct hash_map weights_carried;
	uint32_t latest_first_remainder;

	/* For growth. */
	VECTOR(struct growth_series) series;
	struct hash_map series_by_key; /* index + 1 */

	/* For lifetimes: when the latest block at each address of each heap was allocated. */
	VECTOR(struct birth) births;
	struct hash_map births_by_block; /* index + 1 */

	/* For scans: where the latest block at each address came from, if its site does not say. */
	VECTOR(struct origin) origins;
	struct hash_map origins_by_block, origins_by_key; /* index + 1 */
	struct inheritance inheritance;

	VECTOR(struct joinable_thread) joinable_threads;
	struct hash_map joinable_by_handle; /* index + 1 */
	VECTOR(int64_t) thread_table_bytes; /* by process number: the size of its latest table */

	VECTOR(struct resource) resources;
	struct hash_map resources_by_key; /* index + 1 */
	struct field_value field;	  /* a buffer for reading a resource's fields */

	VECTOR(struct allocator_total) allocator_totals; /* by process number */
	struct bad_frees bad_frees;			 /* only in a trace with a crash */
};

struct heap_sums {
	const struct heap *heap;
	struct holding leaked;
	int64_t live; /* in bytes */
};

struct heap_result {
	VECTOR(struct heap_sums) heaps;	 /* the highest peak first */
	struct holding kept, suppressed; /* never freed, and not counted as leaks */
	int64_t unjoined_threads;	 /* among the leaks */
	int64_t undecided_growth;	 /* in bytes an hour */
	int64_t growth_duration;	 /* the longest time for which any heap was recorded */
	uint64_t missing_frees;
	bool may_miss_destructors;
};

extern const struct analyser heap_analyser;
extern const struct related_stacks freeing_stacks;

static inline struct heap_state *heap_state(const struct profile *profile)
{
	return profile->states[MEASURE_ALLOCATIONS];
}

static inline struct heap_result *heap_result(const struct sums *sums)
{
	return sums->results[MEASURE_ALLOCATIONS];
}

/*
 * The fast path for plain calls. profile_takes_calls says whether, so far, the profile selects all
 * of the program's calls and only sums them by stack. If so, a call may go to heap_add_calls
 * instead of profile_add, provided that profile_takes_calls_of accepts its stack. heap_add_calls
 * uses neither the stack table nor the selector, so it can run on a second thread.
 */
bool profile_takes_calls(const struct profile *profile);
bool profile_takes_calls_of(struct profile *profile, uint32_t stack);
void heap_add_calls(struct profile *profile, const struct plain_call *calls, size_t count);

/* Returns the process's heap of malloc, or NULL if the process has not used it. */
static inline const struct heap *profile_malloc_heap(const struct profile *profile,
						     uint32_t process)
{
	const uint32_t number =
		hash_map_get(&heap_state(profile)->heaps_by_key, hash_pair_key(process, 0));

	return number ? heap_state(profile)->heaps.items[number - 1] : NULL;
}

/*
 * Returns where a block was allocated. The block must be live or just freed. The trace must have a
 * scan, or the selection must want a page list.
 */
struct origin profile_origin_of(const struct profile *profile, const site_list *sites,
				const struct heap *heap, const struct block *block);

static inline bool profile_follows_growth(const struct profile *profile)
{
	return profile->trace->sample_interval || profile->selector.selection->wants_growth;
}

/* Whether the resource is open at the end, as a leak or in a process that goes on. */
static inline bool resource_is_left_open(const struct sums *sums, const struct resource *resource)
{
	return resource->is_open && resource->site &&
	       (resource->process->was_left_running ||
		(!resource->process->ended_in_exec &&
		 sums->sites.items[resource->site - 1].sums[LEAKED_BLOCKS]));
}

/* Writes the summary's lines for resources or file descriptors. */
void summarise_resources(const struct sums *sums, struct summary_writer *summary);

#endif
