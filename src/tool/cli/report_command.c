/* SPDX-License-Identifier: MIT */
#include <fnmatch.h>
#include <string.h>

#include "tool/analyse/select/ros2_callbacks.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/cli/command.h"
#include "tool/cli/report_limit.h"
#include "tool/cli/report_reading.h"
#include "tool/cli/suggest.h"

#define GROUPING_NAMES \
	"thread, process, module, function, file, size, lifetime, event or field:NAME"
#define FIELD_GROUPING "field:"
#define FORMAT_NAMES "text, json, folded, pprof, perfetto, ctf or html"

/* "events, allocations, ... or duration", for the help and for errors. */
static char measure_names[MEASURE_COUNT * 24];

__attribute__((constructor)) static void list_measures(void)
{
	for (size_t i = 0, length = 0; i < MEASURE_COUNT && length < sizeof(measure_names); i++)
		length += snprintf(measure_names + length, sizeof(measure_names) - length, "%s%s",
				   !i		       ? ""
				   : i == LAST_MEASURE ? " or "
						       : ", ",
				   measures[i]->name);
}

static const struct cli_option report_options[] = {
	{ "by", 'b', "MEASURE", measure_names },
	{ "group-by", 'g', "WHAT", GROUPING_NAMES },
	{ "each", 0, NULL, "with --between: how the stretches differ, and the worst of them" },
	{ "ros2", 0, NULL, "a row for each ROS 2 callback, by its node, topic and function" },
	{ "resource", 0, "OPEN CLOSE", "with --key: take these two events as a heap" },
	{ "size", 0, "FIELD", "with --resource: the size of each (default: each counts as 1)" },
	{ "format", 'f', "FORMAT", FORMAT_NAMES },
	{ "top", 'n', "N", "show the N largest stacks, groups or stretches" },
	{ "diff", 0, "OTHER", "show the change from the trace OTHER" },
	{ "fail-above", 0, "N", "exit with 1 if the measure exceeds N, and 2 if that is not sure" },
	{ "suppressions", 0, "FILE", "overlook the leaks or violations that its patterns match" },
	{ "allocator", 0, "PATTERN", "fold such a wrapper of malloc into its caller" },
	{ 0 },
};

static _Noreturn void reject(const char *what, const struct suggestion *suggestion,
			     const char *names)
{
	if (suggestion->best)
		message_fatal("unknown %s '%s'. Did you mean '%s'?", what, suggestion->typed,
			      suggestion->best);
	message_fatal("unknown %s '%s'. Use %s.", what, suggestion->typed, names);
}

static enum quantity parse_measure(const char *name)
{
	struct suggestion suggestion = { .typed = name };

	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		if (!strcmp(name, measures[i]->name))
			return i;
		suggestion_consider(&suggestion, measures[i]->name);
	}
	reject("measure", &suggestion, measure_names);
}

static enum grouping parse_grouping(const char *name)
{
	struct suggestion suggestion = { .typed = name };

	if (string_starts_with(name, FIELD_GROUPING) && name[strlen(FIELD_GROUPING)])
		return GROUP_FIELD;
	for (enum grouping i = GROUP_NONE + 1; i < GROUP_FIELD; i++) {
		if (!strcmp(name, grouping_names[i]))
			return i;
		suggestion_consider(&suggestion, grouping_names[i]);
	}
	reject("grouping", &suggestion, GROUPING_NAMES);
}

static enum quantity default_measure(const struct sums *sums)
{
	enum quantity best = MEASURE_EVENTS;

	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		if (measures[i]->default_rank && sums->totals[i] &&
		    (best == MEASURE_EVENTS ||
		     measures[i]->default_rank < measures[best]->default_rank))
			best = i;
	}
	return best;
}

/* With no --format, the output's name decides. */
static const struct report_format *choose_format(const char *name, const char *path)
{
	struct suggestion suggestion = { .typed = name };

	for (const struct report_format *const *format = report_formats; *format; format++) {
		if (name ? !strcmp(name, (*format)->name)
			 : path && (*format)->file_pattern &&
				    !fnmatch((*format)->file_pattern, path, FNM_EXTMATCH))
			return *format;
		if (name)
			suggestion_consider(&suggestion, (*format)->name);
	}
	if (name)
		reject("format", &suggestion, FORMAT_NAMES);
	/* Text in a file that is named like a picture or a table helps nobody. */
	if (path && !fnmatch("?*.[[:alpha:]]*([[:alnum:]])", path_base_name(path), FNM_EXTMATCH))
		message_fatal(
			"no format goes by the name '%s'. End it in .txt, .html, .json, .folded, .pprof or .perfetto, or give --format.",
			path);
	return &text_format;
}

static void load_suppressions(const struct cli_arguments *arguments,
			      struct suppressions *suppressions)
{
	vector_for_each(use, &arguments->uses) {
		char *path, *error;

		if (strcmp(use->option->name, "suppressions") != 0)
			continue;
		path = path_expand_home(use->value);
		error = suppressions_load(suppressions, path);
		if (error)
			message_fatal("%s", error);
		free(path);
	}
}

static void check_format(const struct report_format *format, const struct report *report)
{
	if (report->base && !format->can_compare)
		message_fatal(
			"the %s format shows one trace over time, so it cannot be used with --diff",
			format->name);
	if (format->is_directory && !report->destination.path)
		message_fatal("the %s format is a directory. Name a new one with -o DIRECTORY.",
			      format->name);
	if (format->is_directory && !destination_may_be_directory(&report->destination))
		message_fatal(
			"cannot export to '%s': it exists, and is not an empty directory. Remove it, or choose another name.",
			report->destination.path);
	if (format->is_binary && destination_is_terminal(&report->destination))
		message_fatal("the %s format is binary. Write it to a file with -o FILE.",
			      format->name);
}

static void check_tables(const struct report_format *format, const struct report *report,
			 const struct selection *selection)
{
	bool is_in_page =
		format == &html_format && (!report->grouping || report->grouping == GROUP_FIELD);

	if ((report->each || report->grouping) && !is_in_page && !format->has_tables)
		message_fatal("the %s format has no place for %s. Use --format text or json.",
			      format->name,
			      report->each && format != &html_format ? "--each" : "--group-by");
	if (report->each && !selection->opening_event)
		message_fatal(
			"%s needs --between, to say where a stretch begins and ends: --between request_start request_end --each",
			report->measure == MEASURE_DURATION ? "--by duration" : "--each");
	if (report->each && measure_is(report->measure, IS_STATE))
		message_fatal(
			"--each does not apply to --by %s. Use --by leaks for what a stretch leaves behind.",
			measures[report->measure]->name);
	if (!grouping_suits(report->grouping, report->measure))
		message_fatal(
			"--group-by %s does not apply to --by %s. Use --by allocations or bytes.",
			grouping_names[report->grouping], measures[report->measure]->name);
}

static void write_report(const struct report_format *format, struct report *report)
{
	bool has_reader;

	format->write(report, destination_stream(&report->destination));
	has_reader = analysis_close(&report->destination);
	report_caveats(report);
	if (!has_reader || (format == &text_format && !report->destination.path))
		return;
	analysis_warn(&report->caveats);
	if (!caveats_are_sure(&report->caveats))
		message_warning(UNSURE_ANSWER);
}

static void read_again(const struct report *report, struct trace_info *trace,
		       bool (*add_event)(void *data, const struct event *event), void *data)
{
	analysis_read(report->reader_data, trace,
		      (struct event_listener){ .event = add_event, .data = data },
		      destination_is_file(&report->destination));
}

static void report_init(struct report *report, const struct cli_arguments *arguments,
			const struct analysis *analysis)
{
	const char *by = cli_value(arguments, "by", NULL);
	const char *group_by = cli_value(arguments, "group-by", NULL);

	*report = (struct report){ .measure = by ? parse_measure(by) : MEASURE_ALLOCATIONS,
				   .is_measure_chosen = by,
				   .grouping = group_by ? parse_grouping(group_by) : GROUP_NONE,
				   .top = analysis_count_option(arguments, "top"),
				   .depth = analysis->depth,
				   .style = analysis->style,
				   .read_again = read_again,
				   .reader_data = analysis,
				   .selecting_options = analysis->selecting_options,
				   .destination = { analysis->output_path, analysis->trace_path } };
	vector_for_each(use, &arguments->uses) {
		if (!strcmp(use->option->name, "allocator"))
			vector_push(&report->allocators, use->value);
	}
}

/* --ros2 and --label say what to group by, unless --group-by does. */
static void choose_field(struct report *report, struct selection *selection,
			 const struct cli_arguments *arguments, const struct report_format *format)
{
	bool is_of_ros2 = cli_find(arguments, "ros2");

	if (is_of_ros2 && selection->opening_event)
		message_fatal(
			"--ros2 has its own stretches, the callbacks. Leave out either it or --between.");
	if (is_of_ros2) {
		selection->opening_event = ROS2_CALLBACK_START;
		selection->closing_event = ROS2_CALLBACK_END;
		selection->group_field = ROS2_CALLBACK_FIELD;
	} else if (selection->labels.count &&
		   (!selection->field_tests.count || format == &perfetto_format)) {
		selection->group_field = selection->labels.items[0].key_field;
	}
	if (report->grouping == GROUP_FIELD)
		selection->group_field =
			cli_value(arguments, "group-by", NULL) + strlen(FIELD_GROUPING);
	else if (!report->grouping && selection->group_field &&
		 (format->has_tables || format == &html_format))
		report->grouping = GROUP_FIELD;
	selection->names_ros2_callbacks =
		is_of_ros2 && !strcmp(selection->group_field, ROS2_CALLBACK_FIELD);
}

static void settle_measure(struct report *report)
{
	if (report->is_measure_chosen)
		return;
	if (!report->each && grouping_suits(report->grouping, default_measure(report->sums)))
		report->measure = default_measure(report->sums);
	else if (report->each && !profile_can_measure(report->sums->profile, report->measure) &&
		 grouping_suits(report->grouping, MEASURE_DURATION))
		report->measure = MEASURE_DURATION;
}

static int run_report(const struct cli_arguments *arguments)
{
	const char *other = cli_value(arguments, "diff", NULL);
	const char *limit_text = cli_value(arguments, "fail-above", NULL);
	char *other_path = other ? path_expand_home(other) : NULL;
	struct suppressions suppressions = { 0 };
	module_set shown_modules = { 0 };
	struct report_reading reading, base;
	const struct report_format *format;
	struct analysis analysis;
	struct report report;
	int64_t limit;
	int status;

	analysis_init(&analysis, arguments);
	report_init(&report, arguments, &analysis);
	analysis.selection.wants_live =
		measure_is(report.measure, IS_STATE) && !measure_is(report.measure, IS_RATE);
	analysis.selection.wants_growth = measure_is(report.measure, IS_RATE);
	analysis.selection.wants_page_list = measures[report.measure]->source == EVENT_PAGE_LIST;
	report_reading_init(&reading, &analysis, analysis.trace_path);
	report_reading_init(&base, &analysis, other_path);
	report.trace = &reading.trace;
	report.sums = &reading.sums;
	report.suppressions = &suppressions;
	report.base = other ? &base.sums : NULL;
	format = choose_format(cli_value(arguments, "format", NULL), analysis.output_path);
	choose_field(&report, &analysis.selection, arguments, format);
	if (cli_find(arguments, "each") || report.measure == MEASURE_DURATION ||
	    (cli_find(arguments, "ros2") && format->has_tables &&
	     !measure_is(report.measure, IS_STATE)))
		report.each = &reading.each;
	/* The page ranks its stretches unasked, unless that would change what a limit applies to.
	 */
	if (format == &html_format && analysis.selection.opening_event && !limit_text &&
	    !measure_is(report.measure, IS_STATE))
		report.each = &reading.each;
	analysis.selection.wants_durations = report.each;
	analysis.selection.is_compared = other;
	report.style.shown_modules = format->notes_shown_modules ? &shown_modules : NULL;
	report.destination.is_whole_file = format != &text_format;
	report.destination.is_directory = format->is_directory;
	check_format(format, &report);
	check_tables(format, &report, &analysis.selection);
	limit = limit_text ? report_limit_parse(&report, limit_text) : 0;
	load_suppressions(arguments, &suppressions);

	if (format->begin)
		reading.profile.observer = format->begin(&report);
	if (format == &html_format)
		report_reading_serve_page(&reading, &report);
	if (other)
		report_read(&base, &analysis, &report, true);
	report_read(&reading, &analysis, &report,
		    !format->begin || destination_is_file(&report.destination));
	report.descriptors = reading.has_descriptors && !analysis.selection.heaps.count
				     ? &reading.descriptor_sums
				     : NULL;
	settle_measure(&report);
	if (report.each)
		report_read_stretches(&reading, other ? &base : NULL, &analysis, &report);
	write_report(format, &report);
	status = limit_text ? report_limit_judge(&report, limit) : 0;

	caveats_deinit(&report.caveats);
	vector_deinit(&report.allocators);
	vector_deinit(&shown_modules);
	report_reading_deinit(&reading);
	report_reading_deinit(&base);
	suppressions_deinit(&suppressions);
	analysis_deinit(&analysis);
	free(other_path);
	return status;
}

COMMAND(report) = {
	.name = "report",
	.rank = 2,
	.summary = "Sum a trace up: totals, peak, leaks and the top call stacks",
	.usage = "[TRACE...] [OPTIONS]",
	.examples = "  " TOOL_NAME " report trace\n"
		    "  " TOOL_NAME " report trace --by leaks --fail-above 0\n"
		    "  " TOOL_NAME " report trace --by growth\n"
		    "  " TOOL_NAME " report trace --between loop_start loop_end --by allocations\n"
		    "  " TOOL_NAME
		    " report trace --between request_start request_end --each --by bytes\n"
		    "  " TOOL_NAME
		    " report trace --between loop_start loop_end --by violations --fail-above 0\n"
		    "  " TOOL_NAME " report trace --ros2\n"
		    "  " TOOL_NAME
		    " report trace --resource buffer_new buffer_free --key id --by leaks\n"
		    "  " TOOL_NAME " report trace --by peak --group-by thread\n"
		    "  " TOOL_NAME " report after --diff before --by bytes\n"
		    "  " TOOL_NAME " report trace --format html -o report.html\n"
		    "  " TOOL_NAME " report trace --format ctf -o for-trace-compass\n",
	.option_tables = (const struct cli_option *const[]){ report_options, analysis_options,
							     NULL },
	.failure_status = ANALYSIS_FAILURE_STATUS,
	.run = run_report,
};
