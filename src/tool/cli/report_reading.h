/* The readings of a trace that a report takes: one, and for --each a second. */
#ifndef TOOL_CLI_REPORT_READING_H
#define TOOL_CLI_REPORT_READING_H

#include "tool/cli/analysis.h"
#include "tool/output/report.h"

struct report_reading {
	struct recording recording;
	struct profile profile;
	struct sums sums;

	/* For --each. */
	struct stretch_profile *stretches;
	struct recording second_recording;
	struct stretch_report each;
};

void report_reading_init(struct report_reading *reading, struct analysis *analysis,
			 const char *path);
void report_reading_deinit(struct report_reading *reading);

/* Fills in the sums. With report->each, the stretches too, by the report's measure. */
void report_read(struct report_reading *reading, const struct analysis *analysis,
		 const struct report *report, const struct suppressions *suppressions,
		 bool may_show_progress);

#endif
