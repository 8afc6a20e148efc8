/* SPDX-License-Identifier: MIT */
/* What top shows: for each stack, its heap, its rate of allocation, its CPU time and its waits. */
#ifndef TOOL_SHOW_TOP_TOP_TABLE_H
#define TOOL_SHOW_TOP_TOP_TABLE_H

#include "tool/analyse/caveats/caveats.h"
#include "tool/analyse/rank/ranking.h"
#include "tool/show/top/top_reading.h"

enum top_column {
	TOP_LIVE,
	TOP_GROWTH, /* in bytes an hour */
	TOP_RATE,   /* in bytes a second, over the last few seconds */
	TOP_CPU,    /* in nanoseconds, since the trace began */
	TOP_WAIT,   /* in nanoseconds, since the trace began */
	TOP_COLUMNS
};

struct top_row {
	uint32_t stack; /* in the named stacks, and so the same at each reading */
	int64_t amounts[TOP_COLUMNS];
	double variances[TOP_COLUMNS];
};

struct top_table {
	const char *path;
	struct named_stacks named;
	struct top_reading reading;
	/* The rest is as of the last reading that succeeded. */
	VECTOR(struct top_row) rows;
	struct top_row total;
	bool shows[TOP_COLUMNS]; /* a column is left out if its events were not recorded */
	int64_t rss;		 /* in bytes, or 0 if it was never read */
	caveat_list caveats;
	int64_t first_time, last_time;
	uint32_t sample_interval;
	bool has_been_read, is_being_recorded;
	bool is_final; /* record has ended, so the trace will not change */
};

void top_table_init(struct top_table *table, const char *path, struct stack_table *stacks,
		    bool keeps_all_frames);
void top_table_deinit(struct top_table *table);

/* Reads what is new in the trace. Returns NULL, or a message for the caller to free. */
char *top_table_read(struct top_table *table);
void top_table_sort(struct top_table *table, enum top_column column);

#endif
