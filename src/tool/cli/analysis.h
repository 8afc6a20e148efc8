/* SPDX-License-Identifier: MIT */
/* What view and report share: their options, and the reading of a trace. */
#ifndef TOOL_CLI_ANALYSIS_H
#define TOOL_CLI_ANALYSIS_H

#include "tool/analyse/caveats/caveats.h"
#include "tool/cli/options.h"
#include "tool/read/trace/reader.h"
#include "tool/show/formats/destination.h"
#include "tool/show/formats/text.h"
#include "tool/symbol/symbolizer.h"

enum {
	ANALYSIS_FAILURE_STATUS = 2
};

extern const struct cli_option analysis_options[];

struct analysis {
	char *trace_path;
	string_list other_paths; /* of traces to be read with it as one */
	char *output_path;	 /* or NULL */
	struct selection selection;
	struct symbol_search search;
	struct stack_table stacks;
	struct text_style style;
	char *selecting_options; /* as a shell would take them */
	size_t depth;		 /* or 0 */
	char *current_directory;
};

/* On bad usage, or a trace that cannot be read, these functions end the tool with a message. */
void analysis_init(struct analysis *analysis, const struct cli_arguments *arguments);
void analysis_deinit(struct analysis *analysis);
void analysis_read(const struct analysis *analysis, struct trace_info *trace,
		   struct event_listener listener, bool may_show_progress);

/* Like destination_close, but a failure to write ends the tool with a message. */
bool analysis_close(struct destination *destination);

/*
 * Returns the option's value, which must be a whole number of at least 1. Returns 0 if the option
 * was not given.
 */
size_t analysis_count_option(const struct cli_arguments *arguments, const char *name);

void analysis_warn(const caveat_list *caveats);

#endif
