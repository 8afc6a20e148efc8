/* SPDX-License-Identifier: MIT */
/*
 * Chooses the round of page lists that a report explains. Splitting a page list takes a look at
 * every live block, so a quick first reading lists the page lists, and only the chosen ones are
 * split.
 */
#ifndef TOOL_ANALYSE_RESIDENT_PAGE_LIST_CHOICE_H
#define TOOL_ANALYSE_RESIDENT_PAGE_LIST_CHOICE_H

#include "tool/analyse/select/selector.h"

/* Listens to the first reading, and fills in the page lists and the forks of the trace_info. */
bool page_lists_add(void *trace, const struct event *event);

struct page_list_choice {
	uint64_t round; /* or 0 if the selection has none */
	int64_t time;
	unsigned processes;
	int64_t rss;	     /* summed over the processes */
	int64_t highest_rss; /* that sum, in the round where it is highest */
	/* The ids of the forks through which those processes got their heaps. */
	struct hash_map forks;
};

/* Chooses the last round before --end, or else the peak. The selector must have had an event. */
struct page_list_choice page_list_choose(const struct selector *selector);

#endif
