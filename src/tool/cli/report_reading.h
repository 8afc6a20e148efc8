/* SPDX-License-Identifier: MIT */
/* The readings of a trace that a report takes: one, and for --each a second. */
#ifndef TOOL_CLI_REPORT_READING_H
#define TOOL_CLI_REPORT_READING_H

#include "tool/cli/analysis.h"
#include "tool/show/formats/report.h"

struct report_reading {
	struct trace_info trace;
	struct profile profile;
	struct sums sums;

	/* For a trace that has descriptors beside memory. */
	struct selection of_descriptors;
	struct profile descriptor_profile;
	struct sums descriptor_sums;
	bool has_descriptors;

	/* For --each. */
	struct stretch_profile *stretches;
	struct trace_info second_trace;
	struct stretch_report each;

	const struct report *page; /* the report, if its format is the HTML page */
};

void report_reading_init(struct report_reading *reading, struct analysis *analysis,
			 const char *path);
void report_reading_deinit(struct report_reading *reading);

/* Gives the HTML format this reading's tracepoints, and a way to read the trace again. */
void report_reading_serve_page(struct report_reading *reading, const struct report *report);

/* Fills in the sums. With report->each, it follows the stretches too. */
void report_read(struct report_reading *reading, const struct analysis *analysis,
		 const struct report *report, bool may_show_progress);

/* Fills in the stretches, once the report's measure is settled. The base may be NULL. */
void report_read_stretches(struct report_reading *reading, struct report_reading *base,
			   const struct analysis *analysis, const struct report *report);

#endif
