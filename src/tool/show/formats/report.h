/* SPDX-License-Identifier: MIT */
/* A report, and the formats that it can be written in. */
#ifndef TOOL_SHOW_FORMATS_REPORT_H
#define TOOL_SHOW_FORMATS_REPORT_H

#include "tool/analyse/caveats/caveats.h"
#include "tool/analyse/heap/estimates.h"
#include "tool/analyse/rank/ranking.h"
#include "tool/analyse/rank/stretch_ranking.h"
#include "tool/analyse/time/realtime_analyser.h"
#include "tool/show/formats/destination.h"
#include "tool/show/formats/text.h"

/* One of the worst stretches, as a second reading of the trace shows it. */
struct worst_stretch {
	const struct measured_stretch *measured;
	enum quantity measure; /* of its stacks: for a duration, the one that explains it best */
	struct profile profile;
	struct sums sums;
	char *fields, *json_fields; /* of its opening event */
	bool has_split;
	struct time_split split; /* of its duration */
};

struct stretch_row {
	const char *name;
	struct stretch_figures after, before;
};

struct stretch_report {
	struct stretch_ranking ranking;
	struct stretch_row whole;
	VECTOR(struct stretch_row) rows;
	struct string_pool names; /* by the stretches' kinds */
	bool misses_peaks;
	VECTOR(struct worst_stretch) worst;
};

struct report {
	const struct trace_info *trace;
	const struct sums *sums;	   /* filled in once the trace has been read */
	const struct sums *base;	   /* of the trace compared with, or NULL */
	const struct sums *descriptors;	   /* if the trace has them beside memory, or NULL */
	const struct stretch_report *each; /* or NULL */
	enum grouping grouping;
	enum quantity measure;
	bool is_measure_chosen; /* by the user */
	size_t top, depth;	/* the most stacks and frames to show; 0 leaves it to the format */
	struct text_style style;
	const char *selecting_options; /* as they were typed; empty if there are none */
	pattern_list allocators;       /* the program's own wrappers of malloc */
	const struct suppressions *suppressions;
	/* Reads the trace a second time, for a format that needs two passes. */
	void (*read_again)(const struct report *report, struct trace_info *trace,
			   bool (*add_event)(void *data, const struct event *event), void *data);
	const void *reader_data;
	struct destination destination;
	caveat_list caveats; /* read it through report_caveats */
	void *format_data;
};

struct report_format {
	const char *name;
	const char *file_pattern; /* of the output names that choose this format; or NULL */
	bool is_binary;
	bool is_directory; /* its write function gets no stream, and makes the files itself */
	bool can_compare;
	bool has_tables;	  /* for --each and --group-by */
	bool notes_shown_modules; /* in the report's style */
	/*
	 * Returns an observer of the profile's events. It is called before the reading, and may be
	 * NULL.
	 */
	struct profile_observer (*begin)(struct report *report);
	void (*write)(struct report *report, FILE *out);
};

extern const struct report_format text_format, json_format, folded_format, pprof_format,
	perfetto_format, ctf_format, html_format;

/* Every format, followed by NULL. */
extern const struct report_format *const report_formats[];

/*
 * Returns the caveats of the answer. Call it after naming the frames that will be shown, since a
 * frame that cannot be named adds a caveat.
 */
const caveat_list *report_caveats(struct report *report);

/* What every format says, beside the caveats, of an answer that is not sure. */
#define UNSURE_ANSWER "These figures are not sure: see the warnings."

/* How a measure is spelled in this report. The trace must have been read. */
static inline const struct measure *report_measure(const struct report *report,
						   enum quantity measure)
{
	return profile_measure(report->sums->profile, measure);
}

/* Returns the name of the grouping, such as "thread", or the name of the field that groups. */
const char *report_grouping_name(const struct report *report);

/* Returns the quantity's total, or with --diff the change from the other trace's total. */
int64_t report_total(const struct report *report, enum quantity quantity);

/* Whether the measure is estimated in either trace, and if so the error of report_total. */
bool report_is_estimate(const struct report *report, enum quantity measure);
int64_t report_error(const struct report *report, enum quantity measure);

/* Sets up the report's named stacks, with every frame kept. */
void report_name_stacks(const struct report *report, enum grain grain, struct named_stacks *ret);

/*
 * Like report_name_stacks, but folds the frames of the allocator and of the C++ library into their
 * callers, unless --all is given.
 */
void report_name_callers(const struct report *report, enum grain grain, struct named_stacks *ret);

/* The innermost frame outside the standard libraries, or else the stack itself. */
uint32_t report_call_site(const struct named_stacks *named, uint32_t stack);

/* These two are for the formats that show functions without their lines. */
enum grain report_function_grain(const struct report *report);
const char *report_function_name(const struct report *report, const struct function *function);

/*
 * Returns a name such as "server[1234]", followed by the name of a custom allocator. The caller
 * frees it.
 */
char *report_heap_name(const struct report *report, const struct heap *heap);

#endif
