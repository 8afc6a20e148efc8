/* SPDX-License-Identifier: MIT */
/* The rows of --group-by. */
#ifndef TOOL_SHOW_FORMATS_GROUPS_H
#define TOOL_SHOW_FORMATS_GROUPS_H

#include "tool/show/formats/report.h"

/* One row. The members after the name are set only if they apply to the grouping. */
struct group {
	struct row row; /* its amounts and counts */
	char *name;
	const char *module;
	const struct thread *thread;
	const struct process *process;
	const struct place *place; /* one of the group's call sites */
	uint32_t bin;
};

typedef VECTOR(struct group) group_list;

/* Returns the bins of a histogram in their natural order, and any other groups largest first. */
group_list report_groups(const struct report *report);
void groups_deinit(group_list *groups);

/*
 * Describes the group with that number, which stands for a thread, a process, a bin, an event's
 * name or a field's value. The caller frees the group's name.
 */
struct group group_of_number(const struct report *report, const struct trace_info *trace,
			     uint32_t number);

static inline bool is_histogram(enum grouping grouping)
{
	return grouping == GROUP_SIZE || grouping == GROUP_LIFETIME;
}

/* Each process has its own peak, at its own time, so the rows do not add up to the total. */
static inline bool has_own_peaks(const struct report *report)
{
	return report->grouping == GROUP_PROCESS && measure_is(report->measure, IS_PEAK);
}

#endif
