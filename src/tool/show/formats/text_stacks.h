/* SPDX-License-Identifier: MIT */
/* The call stacks of the text report, where those that look the same are one row. */
#ifndef TOOL_SHOW_FORMATS_TEXT_STACKS_H
#define TOOL_SHOW_FORMATS_TEXT_STACKS_H

#include "tool/show/formats/report.h"

enum {
	FREEING_PLACES_SHOWN = 3
};

/* A line of the program's that freed some of a row's blocks, or a stack that held its lock. */
struct freeing_place {
	uint32_t stack; /* one that begins there */
	int64_t blocks; /* or nanoseconds */
};

struct shown_row {
	struct row row;	     /* its stack begins at the first frame that is shown */
	size_t fewest, most; /* of the frames that its stacks have beyond those shown */
	struct freeing_place freeing[FREEING_PLACES_SHOWN]; /* most blocks first */
	int64_t freed_blocks;
};

typedef VECTOR(struct shown_row) shown_rows;

/* The largest first. A comparison has only those that changed. The rows' order may change. */
shown_rows text_merge_rows(const struct report *report, struct named_stacks *named,
			   enum quantity measure, row_list *rows);

void text_write_row(const struct report *report, FILE *out, const struct named_stacks *named,
		    const struct shown_row *shown, enum quantity measure);

/* As many frames as a row has, each on a line. */
void text_write_callers(const struct report *report, FILE *out, const struct named_stacks *named,
			uint32_t stack);

#endif
