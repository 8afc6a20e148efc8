/* SPDX-License-Identifier: MIT */
/* Follows every measure by call site as a trace's events stream past. sums.h reads it. */
#ifndef TOOL_ANALYSE_SUMS_PROFILE_H
#define TOOL_ANALYSE_SUMS_PROFILE_H

#include "tool/analyse/select/selector.h"
#include "tool/analyse/sums/bad_frees.h"
#include "tool/analyse/sums/grouping.h"
#include "tool/analyse/sums/growth.h"
#include "tool/analyse/sums/inheritance.h"
#include "tool/analyse/sums/time/event_cost.h"
#include "tool/analyse/sums/time/idle_pools.h"
#include "tool/analyse/sums/time/lock_step.h"
#include "tool/analyse/sums/time/lock_table.h"
#include "tool/model/address_space.h"
#include "tool/model/heap.h"

struct site {
	/* Its account in the heap that it used last, and that heap's number. */
	uint32_t last_account, last_heap;
	uint32_t stack;
	uint32_t event; /* its name, in the strings */
	uint32_t heap;	/* likewise, for a custom allocator */
	uint32_t group; /* the number of its thread, process, bin or field, by the grouping */
	uint32_t part;	/* for whoever chooses the sites */
	bool is_allocation;
	int64_t sums[QUANTITY_COUNT];
};

typedef VECTOR(struct site) site_list;

/* Of a site's measures, from sampling. */
struct variances {
	double of[MEASURE_COUNT];
};

/* A call of a function, or a wait. */
struct span {
	const struct thread *thread;
	int64_t start, end;
	uint32_t stack;
	uint64_t mutex;		/* 0 unless it is a wait for a lock of --locks */
	uint32_t blocking_call; /* in the strings; 0 unless it is a wait of --waits */
};

/* For outputs that show single events. It hears of selected ones only. */
struct profile_observer {
	void (*event)(void *data, const struct event *event); /* or NULL */
	void (*span)(void *data, const struct span *span);    /* or NULL */
	void *data;
	size_t heap_points; /* how many points of its size over time each heap keeps */
	const struct ledger_observer *ledgers; /* or NULL */
};

struct open_call {
	uint64_t address;
	int64_t start;
	uint32_t stack;
	uint32_t site;
	bool is_wanted;	  /* by its name and its stack */
	bool is_selected; /* by its time and its thread too */
};

struct reallocation {
	uint64_t old_address, address, size;
};

/* Of a thread, with --waits. */
struct thread_waits {
	struct event beginning; /* of its open wait; that has no thread if there is none */
	uint32_t site;		/* of that wait, or 0 */
	int64_t checked;	/* until when the kernel's account is known; 0 if none is open */
	int64_t counted;	/* until when an open wait has been counted */
};

/* What a thread is in the middle of. */
struct thread_activity {
	struct heap *heap;	  /* the one it used last */
	struct heap *malloc_heap; /* its process's; NULL until profile_add_calls needs it */
	int64_t last_time;	  /* of its latest event */
	uint64_t last_block[2]; /* if its last call allocated: with malloc, with a custom allocator
				 */
	struct reallocation last_realloc;
	struct event lock_request;
	uint32_t request_site;	 /* 0 unless it is waiting, and was selected */
	int64_t held_at_request; /* for how long others had held that lock */
	int64_t last_call_time;	 /* of its latest entry or exit */
	VECTOR(struct open_call) calls;
	struct thread_waits waits;
	bool has_ended_process;
	int64_t clock; /* up to when its time has been given to a function */
};

struct birth {
	int64_t time, size;
	uint32_t account; /* 0 once the block is freed */
};

/* A thread that was created joinable. */
struct joinable_thread {
	const struct process *process;
	uint32_t site;
	int unreleased; /* a count, since a thread can be released before its creation is recorded
			 */
	int64_t table_bytes;
};

/* What a process's scan for pointers wrote. */
struct process_scan {
	VECTOR(uint64_t) lost; /* as in its events */
	const char *failure;   /* in the strings; empty if it was made, NULL if it never ended */
	uint32_t unknown_allocator; /* in the strings, or 0 */
};

/* What an allocator said as record --pid left, in bytes. */
struct allocator_total {
	int64_t before, in_use;
	int64_t thread_caches; /* how much of it may be free. It is 0 if the allocator said nothing.
				*/
	struct holding seen;   /* what was live by the trace, selected or not */
};

/* What the kernel has counted of a measure, and no hook has seen. */
struct leftover {
	int64_t counted;  /* as the row [unattributed] */
	int64_t possible; /* not counted, since it need not belong to the selection */
};

/* The blocks of one site that one stack freed; or its waits that one ended, with time for bytes. */
struct release {
	uint32_t site, stack;
	struct holding freed;
};

/* The latest resource that had one key. */
struct resource {
	const struct process *process;
	int64_t opened_at, size;
	uint32_t stack, site; /* of its opening */
	uint32_t key, path;   /* in the strings; only a descriptor has a path */
	bool is_open, is_inherited;
};

struct profile {
	const struct trace_info *trace;
	struct selector selector;
	/* Set these before the first event. */
	struct profile_observer observer;
	enum grouping grouping;
	/* If set, it takes the place of profile_site's own choice. It may return 0. */
	uint32_t (*choose_site)(struct profile *profile, uint32_t stack, const struct event *event);

	site_list sites;	      /* number N is at N - 1; 0 stands for what was not selected */
	VECTOR(uint32_t) first_sites; /* by stack; most stacks have only one */
	struct hash_map sites_by_key, heaps_by_key;
	VECTOR(struct heap *) heaps;
	VECTOR(struct address_space *) spaces;	   /* by process number; may be NULL */
	VECTOR(struct thread_activity) activities; /* by thread number */
	VECTOR(struct joinable_thread) joinable_threads;
	struct hash_map joinable_by_handle; /* index + 1 */
	VECTOR(int64_t) thread_table_bytes; /* by process number: the size of its latest */
	/* For lifetimes: when the latest block at each address of each heap was allocated. */
	struct hash_map births_by_block; /* index + 1 */
	VECTOR(struct birth) births;
	VECTOR(struct process_scan) scans; /* by process number */
	/* With scans: where the latest block at each address came from, if no site tells. */
	struct hash_map origins_by_block, origins_by_key; /* index + 1 */
	struct hash_map weights_carried; /* what rounding has left over, in 2^32 parts of a block */
	uint32_t latest_first_remainder;
	VECTOR(struct origin) origins;
	struct inheritance inheritance;
	VECTOR(struct allocator_total) allocator_totals; /* by process number */
	struct hash_map releases_by_key;		 /* index + 1 */
	VECTOR(struct release) releases;
	bool has_free_stacks;
	struct hash_map resources_by_key; /* index + 1 */
	VECTOR(struct resource) resources;
	struct field_value field; /* room for one */
	struct lock_table locks;
	struct idle_pools pools;
	struct leftover leftover_of_waits;
	int64_t unreturned_waits; /* of threads that told of their end */
	struct lock_step lock_step;
	int64_t cpu_time_of_processes, unselected_unsampled_time; /* of those that are selected */
	struct event_cost call_cost;
	VECTOR(struct variances) variances; /* by site number, as far as any has samples */
	struct hash_map series_by_key;	    /* index + 1 */
	VECTOR(struct growth_series) series;
	bool has_passed_end; /* of the selection */
	/* With --focus: the profile of what it leaves out, and might not if it saw more. */
	struct profile *overlooked;
	struct bad_frees bad_frees; /* followed only in a trace with a crash */
	int64_t failed_allocations;
	int64_t foreign_frees; /* of blocks whose allocation is not in the trace */
};

void profile_init(struct profile *profile, const struct trace_info *trace,
		  const struct selection *selection);
/* For one of several profiles of a trace, which leaves it to another to say how sure it is. */
void profile_init_part(struct profile *profile, const struct trace_info *trace,
		       const struct selection *selection);
void profile_deinit(struct profile *profile);

void profile_add(struct profile *profile, const struct event *event);

/*
 * Whether the profile takes all of the program's calls and only sums them by stack, as far as the
 * events so far show. If so, the plain calls of each stack that it accepts may be given to
 * profile_add_calls instead. That is faster, and uses neither the stack table nor the selector, so
 * it can run on one thread while another asks about further stacks.
 */
bool profile_takes_calls(const struct profile *profile);
bool profile_takes_calls_of(struct profile *profile, uint32_t stack);
void profile_add_calls(struct profile *profile, const struct plain_call *calls, size_t count);

/* Whether the trace has the events that the measure needs. */
bool profile_can_measure(const struct profile *profile, enum quantity measure);

/* Whether the heap's measures are of resources or descriptors, which never count beside memory. */
static inline bool profile_counts_resources(const struct profile *profile)
{
	const struct selection *selection = profile->selector.selection;
	const struct trace_info *trace = profile->trace;

	return selection->resource_open ||
	       (trace->has_descriptors &&
		(selection->wants_descriptors || !trace_has(trace, EVENT_ALLOC)));
}

/* The measure as this profile's answers spell it. */
static inline const struct measure *profile_measure(const struct profile *profile,
						    enum quantity measure)
{
	return profile_counts_resources(profile) && !profile->selector.selection->resource_size
		       ? measure_of_resources(measure)
		       : &measures[measure];
}

/* The heap of malloc, which has no name, or NULL if the process has not used it. */
static inline const struct heap *profile_malloc_heap(const struct profile *profile,
						     uint32_t process)
{
	const uint32_t number = hash_map_get(&profile->heaps_by_key, hash_pair_key(process, 0));

	return number ? profile->heaps.items[number - 1] : NULL;
}

/* For the files that make up the profile. */
uint32_t profile_site(struct profile *profile, uint32_t stack, const struct event *event);

/*
 * Most stacks have one site, and most events find it made. Returns 0 for the others. The profile
 * must have no grouping and no choose_site.
 */
static ALWAYS_INLINE uint32_t profile_first_site(const struct profile *profile, uint32_t stack,
						 uint32_t event, uint32_t heap)
{
	uint32_t number =
		likely(stack < profile->first_sites.count) ? profile->first_sites.items[stack] : 0;

	return likely(number && profile->sites.items[number - 1].event == event &&
		      profile->sites.items[number - 1].heap == heap)
		       ? number
		       : 0;
}

static inline uint64_t block_key(const struct heap *heap, uint64_t address)
{
	return address ^ hash_number(heap->number);
}

static inline bool profile_follows_growth(const struct profile *profile)
{
	return profile->trace->sample_interval || profile->selector.selection->wants_growth;
}

/* A site's parts share one series, since no part shows a trend by itself. */
static inline uint64_t series_key(const struct heap *heap, const struct site *site)
{
	return hash_pair_key(heap->number, site->stack) ^
	       hash_number(hash_pair_key(site->event, site->group) + 1);
}

/* For choose_site: what profile_site would give, but apart from those of other parts. */
uint32_t profile_site_in_part(struct profile *profile, uint32_t stack, const struct event *event,
			      uint32_t part);

/* The site that is like this one, but for its group. */
uint32_t profile_site_in_group(struct profile *profile, uint32_t number, uint32_t group);

/* What that stack has released of the site's so far. The pointer lasts until the next call. */
struct holding *profile_released(struct profile *profile, uint32_t site, uint32_t stack);

static inline void profile_count(struct profile *profile, uint32_t site, enum quantity quantity,
				 int64_t amount)
{
	if (site)
		profile->sites.items[site - 1].sums[quantity] += amount;
}

#endif
