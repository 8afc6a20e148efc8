/* SPDX-License-Identifier: MIT */
/*
 * The analyser of the resident size. It always follows each process's RSS: see rss_series.h. For
 * --by resident and --by pinned it also splits one round of the page lists of record --resident.
 */
#ifndef TOOL_ANALYSE_RESIDENT_RESIDENT_ANALYSER_H
#define TOOL_ANALYSE_RESIDENT_RESIDENT_ANALYSER_H

#include "tool/analyse/resident/page_list_choice.h"
#include "tool/analyse/resident/resident_split.h"
#include "tool/analyse/resident/rss_series.h"

struct resident_state {
	VECTOR(struct rss_series) sizes; /* by process number */

	/* The rest is used only if the selection wants a page list. */
	bool has_chosen;
	struct page_list_choice choice;
	VECTOR(struct memory_history) histories; /* by process number */
	VECTOR(struct legacy) legacies;

	/* The page list whose events are coming, if it is of the chosen round. */
	const struct process *counted;
	struct page_table table;
	int64_t figure, in_regions; /* the kernel's total, and how much of it has come so far */

	struct resident_totals totals;
	/* One of the processes whose pages could not be read, and why. */
	const struct process *unread;
	const char *failure;
};

static inline struct resident_state *resident_state(const struct profile *profile)
{
	return profile->states[MEASURE_RESIDENT];
}

/* These are in resident_summary.c. */
void summarise_page_list(const struct sums *sums, struct summary_writer *summary);
void describe_page_list(const struct sums *sums, struct figure_writer *figures);
void caveats_of_page_list(caveat_list *caveats, const struct sums *sums, enum quantity measure);

#endif
