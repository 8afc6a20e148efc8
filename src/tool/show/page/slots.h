/* SPDX-License-Identifier: MIT */
/*
 * The page can narrow to a time that begins and ends at an edge. The edges divide the trace into
 * slots. Since --begin and --end both include their instant, edge N has slot 2N + 1 to itself, and
 * slot 2N is the time before it. All times here count from the trace's first event.
 *
 * Each edge adds rows to the page, and how many is known only as the trace is read. So the edges
 * are proposed beforehand, and each is kept or dropped when the reading reaches it.
 */
#ifndef TOOL_SHOW_PAGE_SLOTS_H
#define TOOL_SHOW_PAGE_SLOTS_H

#include <stdint.h>

#include "tool/base/util/vector.h"

enum edge_priority {
	EDGE_ESSENTIAL,
	EDGE_IMPORTANT,
	EDGE_OPTIONAL,
};

struct proposed_edge {
	int64_t time;
	enum edge_priority priority;
};

typedef VECTOR(struct proposed_edge) edge_proposals;

struct slots {
	edge_proposals proposals; /* in order of time */
	size_t decided;		  /* how many of the proposals have been kept or dropped */
	VECTOR(int64_t) edges;	  /* those that were kept */
	int64_t last_edge, next_proposal;
};

/* Takes the proposals over. They may be in any order, and may repeat a time. */
void slots_init(struct slots *slots, edge_proposals proposals);
void slots_deinit(struct slots *slots);

/* Decides the proposals up to this time, and keeps those that have at least the priority. */
void slots_decide(struct slots *slots, int64_t time, enum edge_priority lowest);

uint32_t slots_search(const struct slots *slots, int64_t time);

/* The proposals up to this time must have been decided. */
static inline uint32_t slots_find(const struct slots *slots, int64_t time)
{
	return time > slots->last_edge ? 2 * slots->edges.count : slots_search(slots, time);
}

/* The smallest number that is at least as large, and is 1, 2 or 5 times a power of ten. */
int64_t round_step(int64_t least);

#endif
