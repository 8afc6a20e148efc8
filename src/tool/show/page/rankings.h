/* SPDX-License-Identifier: MIT */
/*
 * The page's rankings of stretches. A page that is made with --between or --ros2 has the report's
 * own ranking. Any other page ranks pairs of its tracepoints by duration, for the user to pick
 * from.
 */
#ifndef TOOL_SHOW_PAGE_RANKINGS_H
#define TOOL_SHOW_PAGE_RANKINGS_H

#include "tool/show/formats/stretch_rows.h"
#include "tool/show/page/timeline.h"

struct listed_stretch {
	struct stretch stretch;
	int64_t columns[STRETCH_COLUMNS];
	const char *kind;	     /* the name of its row in the table, or NULL */
	enum edge_priority priority; /* of the edges at its two ends */
};

struct duration_bin {
	int64_t limit, count;
};

/* What the page keeps of one ranking, however many stretches that has. */
struct page_ranking {
	const char *opening, *closing;
	const struct stretch_report *each; /* NULL if only the durations are known */
	struct stretch_row whole;
	VECTOR(struct duration_bin) bins;
	VECTOR(struct listed_stretch) worst;
};

struct rankings {
	VECTOR(struct page_ranking) list;
	struct hash_map fields_by_event; /* of the worst stretches' opening events: index + 1 */
	VECTOR(char *) fields;		 /* each is NULL until its event has been read again */
};

/* Call this after timeline_write. */
void rankings_init(struct rankings *rankings, const struct report *report,
		   const struct timeline *timeline);
void rankings_deinit(struct rankings *rankings);

/* Proposes an edge at both ends of each listed stretch that has at least this priority. */
void rankings_propose_edges(const struct rankings *rankings, const struct report *report,
			    enum edge_priority lowest, edge_proposals *edges);

/* For the second reading. It keeps the fields of the events that open the listed stretches. */
void rankings_watch(void *data, const struct event *event);

/* The fields of a listed stretch's opening event, or NULL if the event was not read again. */
const char *rankings_fields_of(const struct rankings *rankings, const struct stretch *stretch);

/* Writes "rankings". */
void rankings_write(const struct rankings *rankings, struct page_data *page);

#endif
