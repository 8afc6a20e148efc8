/* SPDX-License-Identifier: MIT */
#include "tool/base/util/message.h"
#include "tool/cli/analysis.h"
#include "tool/cli/command.h"
#include "tool/show/formats/view.h"

static const struct cli_option view_options[] = {
	{ "json", 0, NULL, "print one JSON object a line" },
	{ 0 },
};

struct viewer {
	struct view view;
	void (*write)(struct view *view, const struct event *event);
	struct destination destination;
	struct selector selector;
	int64_t events_by_root[ROOT_COUNT];
};

static bool show_event(void *data, const struct event *event)
{
	struct viewer *viewer = data;

	if (!selector_takes(&viewer->selector, event))
		return true;
	viewer->events_by_root[call_tree_root(&viewer->view.trace->stacks->tree, event->stack)]++;
	viewer->view.out = destination_stream(&viewer->destination);
	viewer->write(&viewer->view, event);
	return !ferror(viewer->view.out);
}

static int run_view(const struct cli_arguments *arguments)
{
	struct viewer viewer = { .write = cli_find(arguments, "json") ? view_write_json
								      : view_write_text };
	struct analysis analysis;
	struct trace_info trace;
	caveat_list caveats = { 0 };

	analysis_init(&analysis, arguments);
	trace = (struct trace_info){ .path = analysis.trace_path, .stacks = &analysis.stacks };
	viewer.view = (struct view){ .trace = &trace,
				     .style = analysis.style,
				     .depth = analysis.depth ?: SIZE_MAX };
	viewer.destination =
		(struct destination){ .path = analysis.output_path, .trace = analysis.trace_path };
	selector_init(&viewer.selector, &analysis.selection, &trace);
	/* Progress would get in among the events on a terminal, or in a pager. */
	analysis_read(&analysis, &trace,
		      (struct event_listener){ .event = show_event, .data = &viewer },
		      destination_is_file(&viewer.destination));
	if (analysis_close(&viewer.destination)) {
		caveats_of_trace(&caveats, &viewer.selector, viewer.events_by_root, MEASURE_EVENTS);
		caveats_of_names(&caveats, &analysis.stacks, NULL);
		analysis_warn(&caveats);
	}
	caveats_deinit(&caveats);
	stack_texts_deinit(&viewer.view.texts);
	selector_deinit(&viewer.selector);
	trace_info_deinit(&trace);
	analysis_deinit(&analysis);
	return 0;
}

COMMAND(view) = {
	.name = "view",
	.rank = 3,
	.summary = "Print a trace's events in time order, each with its named stack",
	.usage = "[TRACE...] [OPTIONS]",
	.examples = "  " TOOL_NAME " view trace | less\n"
		    "  " TOOL_NAME
		    " view trace --between request_start request_end --event malloc\n"
		    "  " TOOL_NAME " view --json --focus 'Parser::*'\n",
	.option_tables = (const struct cli_option *const[]){ view_options, analysis_options, NULL },
	.failure_status = ANALYSIS_FAILURE_STATUS,
	.run = run_view,
};
