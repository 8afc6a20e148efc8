/* SPDX-License-Identifier: MIT */
/*
 * The second reading of a trace. It splits each site into slices, by everything that the page can
 * narrow or group by. To give what report gives for a selection, the script then only has to add up
 * the right slices. Peaks and waits are no plain sums, so slice_holdings.c and slice_waits.c keep
 * more for them.
 */
#ifndef TOOL_SHOW_PAGE_SLICES_H
#define TOOL_SHOW_PAGE_SLICES_H

#include "tool/model/block_table.h"
#include "tool/show/page/page.h"
#include "tool/show/page/phases.h"
#include "tool/show/page/slots.h"

/* How finely to split the sites. */
struct slicing {
	edge_proposals edges;
	name_list tracepoints; /* the names that the phases follow */
	bool has_histograms;   /* of sizes and lifetimes */
	page_reader *read;
	/* Is shown every event but the heap's plain calls. */
	void (*watch)(void *data, const struct event *event);
	void *watcher;
};

/* narrowing.js has the same numbers. */
enum slice_flag {
	SLICE_IS_IDLE = 1 << 0,	    /* its waits are those of a pool's idle threads */
	SLICE_IS_LEFTOVER = 1 << 1, /* its part of a peak is known only for the whole process */
};

/* What sets a site of this reading apart from the others that have its stack, name and label. */
struct slice {
	uint32_t thread, slot, phase, size_bin;
	uint32_t group;	 /* the value of the selection's group_field */
	uint32_t holder; /* the stack that released the lock which was waited for, or 0 */
};

struct sliced_site {
	struct slice slice;
	uint32_t latest_change;	 /* in by_slot: index + 1, or 0 */
	uint32_t first_lifetime; /* in lifetimes: index + 1, or 0 */
	uint8_t ledger;		 /* as ledger_kind_of gives it, or 0 if the site held nothing */
	uint8_t flags;
};

struct holding_change {
	uint32_t site, slot;
	struct holding change;
	double variance; /* from sampling; a free takes its block's variance back */
};

typedef VECTOR(struct holding_change) change_list;

/* Those of a site's blocks whose lifetimes fall into one bin. */
struct lifetime_sum {
	uint32_t bin, next;
	struct holding freed;
	double variance_of_bytes, variance_of_blocks;
};

/* The event that is being added, as far as slice_holdings.c needs it. */
struct block_call {
	int64_t time;
	uint64_t heap; /* a hash of the process and the allocator; 0 for other events */
	uint64_t address, old_address;
	float weight;
	bool is_restated;
	uint32_t slot;
};

/* A wait that crosses an edge. The script counts the part of it that is in the chosen time. */
struct long_wait {
	uint32_t site;
	int64_t start, end;
	/* If this is not 0, the thread slept so long at some unknown point of that period. */
	int64_t unattributed;
	bool ends_in_event; /* that event is selected if any part of the wait is */
};

struct sliced_thread {
	struct thread_phase phase;
	uint32_t entry_name;	 /* of its events of --functions, or 0 */
	const struct heap *heap; /* its process's heap of malloc, once that is known */
};

enum {
	SIZES_IN_TABLE = 4096,
	MOST_CHANGES_IN_ORDER =
		1000000, /* more would take longer to write than the trace to read */
};

struct slices {
	struct profile profile; /* comes first, so that choose_site can find the rest */
	const struct slicing *slicing;
	const struct sums *whole; /* as the first reading found it */
	struct trace_info trace;
	struct sums sums;		  /* these have every ledger's peak, not only the highest */
	VECTOR(struct sliced_site) sites; /* by site number, so the first is not used */
	struct slots slots;
	struct string_pool phases;

	change_list by_slot;  /* what each site gained or lost in each slot */
	change_list in_order; /* every change, for exact peaks; empty if there are too many */
	bool has_all_changes;
	VECTOR(struct lifetime_sum) lifetimes;
	VECTOR(struct long_wait) long_waits;

	/* The rest is needed only during the reading. */
	struct hash_map sites_of_slot; /* emptied at each edge, so that it stays in the cache */
	VECTOR(struct sliced_thread) threads;
	uint64_t events_read;
	uint8_t size_bins[SIZES_IN_TABLE];
	bool is_passing_time;
	const struct event *event; /* the one that is being added, or NULL */
	struct block_call call;
	struct ledger_observer ledger_observer;
	struct block_table births; /* each live block's size is the time of its allocation */
	struct hash_map misses;	   /* by a sample's site and size: the bits of ledger_miss_of */
	VECTOR(struct holding) short_waits; /* by site: nanoseconds and count */
};

/*
 * Takes the slicing's edges over. Returns false if there are too many slices for a page. In either
 * case, call slices_deinit.
 */
bool slices_read(struct slices *slices, const struct report *report, const struct sums *whole,
		 const struct slicing *slicing);
void slices_deinit(struct slices *slices);

/* Tells heaps from mappings: 1 + the peak that the measure's analyser follows, or 0 for none. */
unsigned ledger_kind_of(enum quantity measure);

/* The rest of this header is for the files that make the slices. */

uint32_t slices_site(struct slices *slices, uint32_t stack, const struct event *event,
		     uint32_t holder);

/* Adds the calls up to the next one that has another thread or slot, and returns that call. */
const struct plain_call *slices_add_run(struct slices *slices, const struct plain_call *call,
					const struct plain_call *end);

static inline uint64_t heap_key_of(const struct thread *thread, uint32_t label)
{
	return hash_number(hash_pair_key(thread->process->number, label)) | 1;
}

/* For the ledgers' observer. */
void holdings_note_change(void *data, uint32_t site, struct holding change);
/* Gives the sums the peak of every ledger. */
void holdings_finish(struct slices *slices);

/* Is told of each site that is chosen for the kernel's account of a thread. */
void waits_note_account(struct slices *slices, const struct event *event, uint32_t site);
/* For the profile's observer. */
void waits_note_span(void *data, const struct span *span);
/* Replaces the sums' waits with those that cross no edge, idle ones included. */
void waits_finish(struct slices *slices);

#endif
