/* SPDX-License-Identifier: MIT */
/*
 * Decides when to take page lists, and takes them on a thread of their own, so that the pool is
 * swept meanwhile. A round has one page list of each process, since the shares of pages that
 * several processes map add up only if they are read together. Times are in nanoseconds.
 */
#ifndef TOOL_RECORD_PACKER_RESIDENT_PAGE_LIST_ROUNDS_H
#define TOOL_RECORD_PACKER_RESIDENT_PAGE_LIST_ROUNDS_H

#include <pthread.h>

#include "tool/record/packer/resident/page_list.h"

struct page_list_rounds {
	int opener; /* the socket to the page opener, or 0 to take no page lists */

	uint64_t round; /* the start time of the round that is under way, or 0 */
	VECTOR(struct page_list) page_lists;
	size_t taken, written;
	pthread_t thread;
	bool has_thread;

	uint64_t first_start, last_end;
	uint64_t changed_since; /* when a change was first seen after the last round began, or 0 */
	uint64_t cost;		/* the CPU time of the last round */
	/* The sum of the processes' RSS: the highest at the start of any round, and the latest. */
	uint64_t highest_rss, last_rss;
};

/*
 * Call it after each reading of the sizes, with their sum. has_changed says whether any process has
 * done anything since the last round began.
 */
bool page_list_rounds_are_due(struct page_list_rounds *rounds, uint64_t now, uint64_t rss,
			      bool has_changed);

/* Begins a round, of the page lists whose threads the caller has listed. */
void page_list_rounds_begin(struct page_list_rounds *rounds, uint64_t now);

/* Writes the page lists that are ready. Call it between two runs. */
void page_list_rounds_write(struct page_list_rounds *rounds, struct batch_writer *writer,
			    uint64_t now);

#endif
