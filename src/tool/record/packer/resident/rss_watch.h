/* SPDX-License-Identifier: MIT */
/*
 * Reads each recorded process's resident size from /proc several times a second, and writes it to
 * the trace. With record --resident it also has the processes' page lists taken.
 */
#ifndef TOOL_RECORD_PACKER_RESIDENT_RSS_WATCH_H
#define TOOL_RECORD_PACKER_RESIDENT_RSS_WATCH_H

#include "tool/record/packer/resident/page_list_rounds.h"
#include "tool/record/packer/sweep.h"

/* Sizes are in bytes, and times in nanoseconds. */
struct watched_size {
	struct packed_thread thread; /* the one that announced the process */
	int32_t latest_tid;
	uint64_t rss, peak; /* rss is 0 if it could not be read */
	uint64_t told_rss, told_peak, told_time;
	bool has_new_records; /* since its size was last written */
	bool has_ended;
};

struct rss_watch {
	struct sweep_listener listener;
	VECTOR(struct watched_size) processes;
	struct hash_map by_number; /* index + 1 */
	uint64_t last_reading;
	bool is_hurried;
	bool has_changed; /* since the last round of page lists began */
	struct page_list_rounds rounds;
};

/* page_opener is as in struct packer_order. */
void rss_watch_init(struct rss_watch *watch, int page_opener);

/* Has the next sweep write every size, and begin a round of page lists. */
void rss_watch_hurry(struct rss_watch *watch);

/* Whether the round that rss_watch_hurry asked for has yet to be written. */
bool rss_watch_owes_page_list(const struct rss_watch *watch);

#endif
