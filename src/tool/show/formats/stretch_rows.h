/* SPDX-License-Identifier: MIT */
/* The rows of --each with --group-by: one for each kind of stretch. */
#ifndef TOOL_SHOW_FORMATS_STRETCH_ROWS_H
#define TOOL_SHOW_FORMATS_STRETCH_ROWS_H

#include "tool/show/formats/report.h"

/* Whether the grouping sorts whole stretches into kinds. The others split what happens in them. */
static inline bool grouping_sorts_stretches(enum grouping grouping)
{
	return grouping == GROUP_FIELD || grouping == GROUP_THREAD || grouping == GROUP_PROCESS ||
	       grouping == GROUP_EVENT;
}

/*
 * Fills in the rows of the report's stretches, the worst first, and the row of them all. The base's
 * ranking is NULL unless the report has a base.
 */
void stretch_rows_make(const struct report *report, struct stretch_report *each,
		       struct stretch_ranking *base);
void stretch_rows_deinit(struct stretch_report *each);

/* With no base, the figures before are 0. */
struct spread stretch_row_change(const struct stretch_row *row, enum stretch_column column);

/* What a limit applies to: the maximum, or in a comparison whichever figure has grown most. */
int64_t stretch_row_amount(const struct stretch_row *row);

/* Whether the trace has the column's events, and the column is not the measure's once more. */
bool report_has_column(const struct report *report, enum stretch_column column);

#endif
