/* SPDX-License-Identifier: MIT */
/*
 * Each process's resident size over time, as record read it from outside. Every profile follows it,
 * whatever the measure, within the selected processes and time. Sizes are in bytes.
 */
#ifndef TOOL_ANALYSE_RESIDENT_RSS_SERIES_H
#define TOOL_ANALYSE_RESIDENT_RSS_SERIES_H

#include "tool/analyse/core/sums.h"

enum {
	RSS_MOST_POINTS = 1024
};

/* A stretch of time in which the heap's live blocks were less than half of the resident size. */
struct rss_gap {
	int64_t since, time;	/* its beginning, and its latest reading */
	int64_t rss, heap;	/* at that reading; rss is 0 if there is no such stretch */
	int64_t page_list_time; /* of its latest page list, or 0 */
};

struct rss_series {
	const struct process *process;
	/*
	 * In order, and at most RSS_MOST_POINTS. Readings are merged as the trace grows longer. The
	 * size stays at a point's `last` until the next point, since an idle process is not
	 * repeated.
	 */
	VECTOR(struct ledger_point) points;
	int64_t point_width;
	int64_t latest, latest_time;
	/* It includes peaks between two readings, but none after the last. */
	int64_t peak, peak_time;

	/* The rest is for rss_series.c. */
	int64_t kernels_peak;
	struct rss_gap gap, widest_gap;
};

/* Returns NULL if the process's size was never read. The pointer lasts until the next event. */
const struct rss_series *profile_rss_series(const struct profile *profile,
					    const struct process *process);

/* The series with the highest peak, or NULL if there is none. */
const struct rss_series *profile_highest_rss(const struct profile *profile);

/* The rest of this header is for the analyser. */

void rss_series_add(struct rss_series *series, const struct profile *profile,
		    const struct event *event);
void rss_series_note_page_list(struct rss_series *series, int64_t time);
void summarise_rss(const struct sums *sums, struct summary_writer *summary);
void describe_rss(const struct sums *sums, struct figure_writer *figures);

#endif
