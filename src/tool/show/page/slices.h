/* SPDX-License-Identifier: MIT */
/*
 * Another reading of a trace, whose sites are split by all that the page narrows or groups by. The
 * sum of the right ones is then what report gives for that selection.
 */
#ifndef TOOL_SHOW_PAGE_SLICES_H
#define TOOL_SHOW_PAGE_SLICES_H

#include "tool/show/formats/report.h"

typedef VECTOR(int64_t) time_list;

struct slicing {
	/*
	 * Ascending, from the trace's first event. Since --begin and --end both include their
	 * instant, edge N has slot 2N + 1 to itself, and slot 2N is the time before it.
	 */
	time_list edges;
	VECTOR(uint32_t) tracepoints; /* the names that phases follow */
	bool has_histograms;	      /* of sizes and lifetimes */
};

struct slice {
	uint32_t thread, slot, size_bin;
	uint32_t group; /* by the selection's field */
	/* In the phases: a digit for each pair of tracepoints, 1 if the thread is between them. */
	uint32_t phase;
};

struct holding_change {
	uint32_t site, slot;
	struct holding change;
};

typedef VECTOR(struct holding_change) change_list;

struct sliced_thread {
	uint32_t phase, entry_name;
	uint32_t *depths; /* for each pair, how many of its stretches are open; or NULL */
};

struct slices {
	struct profile profile; /* first; a site's part is its index in the list */
	const struct slicing *slicing;
	const struct trace_info *whole; /* as the first reading found it */
	struct trace_info trace;
	struct sums sums; /* each ledger's own peak is in them, not just the highest one's */
	VECTOR(struct slice) list;
	struct string_pool phases;
	change_list by_slot;  /* what each site gained or lost in each slot */
	change_list in_order; /* every change, for peaks; empty if there are too many */
	bool has_all_changes;

	struct hash_map by_identity;	 /* index + 1 */
	VECTOR(uint32_t) latest_changes; /* by site: index + 1 in by_slot */
	VECTOR(struct sliced_thread) threads;
	struct ledger_observer ledger_observer;
	uint32_t slot;
	bool is_passing_time;
};

/* Returns false if there are too many. Either way, they need slices_deinit. */
bool slices_read(struct slices *slices, const struct report *report, const struct sums *whole,
		 const struct slicing *slicing);
void slices_deinit(struct slices *slices);

#endif
